// Reductions of ranges, as gh::Tracked numbers. The sums allow any order of addition, which a
// long loop over `+` does not.
#pragma once

#include <cmath>
#include <complex>
#include <initializer_list>
#include <iterator>
#include <span>
#include <type_traits>
#include <vector>

#include "gpuharness/sums.hpp"
#include "gpuharness/tracked.hpp"

namespace gh {
namespace detail {

template <class Items>
using ItemOf = std::remove_cvref_t<decltype(*std::begin(std::declval<Items&>()))>;

// What a kernel adds such items in: float, unless they are double or complex.
template <class Item>
struct ArithmeticOf {
  using Type = std::conditional_t<is_complex<Item> || std::is_same_v<Item, double>, Item, float>;
};
template <class T>
struct ArithmeticOf<Tracked<T>> {
  using Type = T;
};

// The type of a tracked array decides. Between two others, a complex or the wider one does.
template <class A, class B, class X = typename ArithmeticOf<A>::Type,
          class Y = typename ArithmeticOf<B>::Type>
using ArithmeticOfBoth = std::conditional_t<
    is_complex<X> != is_complex<Y>, std::conditional_t<is_complex<X>, X, Y>,
    std::conditional_t<(is_tracked<A> != is_tracked<B> ? is_tracked<A> : sizeof(X) >= sizeof(Y)), X,
                       Y>>;

template <class Chosen, class Fallback>
using OrElse = std::conditional_t<std::is_void_v<Chosen>, Fallback, Chosen>;

// A range without `[]`, such as a filtered view, is copied.
template <class Items>
decltype(auto) indexable(Items& items) {
  if constexpr (requires(const Items& fixed) {
                  fixed[0];
                  std::size(fixed);
                }) {
    return items;
  } else {
    std::vector<ItemOf<Items>> copy;
    for (auto&& item : items) copy.push_back(item);
    return copy;
  }
}

template <class Item, class T>
constexpr bool may_have_error() {
  if constexpr (is_tracked<Item>) {
    return true;
  } else {
    return may_round<Item, T>;
  }
}

// The errors that the terms bring with them.
template <class T, class Terms>
ErrorBound inherited_error(const Terms& terms) {
  ErrorBound error;
  for (std::size_t k = 0; k < terms.count; ++k) {
    const Tracked<T> a(terms.first(k));
    if constexpr (Terms::is_dot) {
      const Tracked<T> b(terms.second(k));
      if (!std::isfinite(std::abs(a.value() * b.value())) && a.is_bounded() && b.is_bounded())
        continue;
      error = error + of_product(std::abs(a.value()), a.bound(), std::abs(b.value()), b.bound());
    } else {
      error = error + a.bound();
    }
  }
  return error;
}

template <class T, class... Items, class Terms>
Tracked<T> tracked_sum(const Terms& terms) {
  const Arithmetic& declared = declared_arithmetic();
  ErrorBound inherited;
  if ((may_have_error<Items, T>() || ...) || declared.flushes())
    inherited = inherited_error<T>(terms);
  const auto [value, own] = add_up<T, Wide<T>>(terms, declared, inherited.worst == 0);
  if (!is_bounded(inherited)) return {value, unbounded};
  if (!std::isfinite(std::abs(value))) return {value, ErrorBound{}};
  return {value, ErrorBound{inherited.worst + own.worst, inherited.bias + own.bias,
                            std::hypot(inherited.scale, own.scale)}};
}

}  // namespace detail

// items[0] + items[stride] + ... The items are gh::Tracked or plain numbers. T is the type of the
// arithmetic. By default it is that of the items, and float for narrower ones.
template <class T = void, class Items>
auto sum(Items&& items, const SumOptions& options = {}) {
  using Item = detail::ItemOf<Items>;
  using Working = detail::OrElse<T, typename detail::ArithmeticOf<Item>::Type>;
  return detail::tracked_sum<Working, Item>(detail::terms_of(detail::indexable(items), options));
}

template <class T = void, class Item>
auto sum(std::initializer_list<Item> items) {
  return sum<T>(std::span{items.begin(), items.size()});
}

// Unlike sum(items) / n, it also allows a running mean, as in Welford's method.
template <class T = void, class Items>
auto mean(Items&& items, const SumOptions& options = {}) {
  using Item = detail::ItemOf<Items>;
  using Working = detail::OrElse<T, typename detail::ArithmeticOf<Item>::Type>;
  const auto& indexed = detail::indexable(items);
  auto terms = detail::terms_of(indexed, options);
  terms.is_scaled = true;
  return detail::tracked_sum<Working, Item>(terms) / terms.count;
}

// As fmax, it passes over a NaN. Of no items it is minus infinity.
template <class Items>
auto maximum(Items&& items) {
  Tracked<typename detail::ArithmeticOf<detail::ItemOf<Items>>::Type> largest = -HUGE_VALF;
  for (auto&& item : items) largest = fmax(largest, item);
  return largest;
}

// a[0] b[0] + a[1] b[stride] + ..., for every item of a. Nothing is conjugated.
template <class T = void, class A, class B>
auto dot(A&& a, B&& b, const SumOptions& options = {}) {
  using First = detail::ItemOf<A>;
  using Second = detail::ItemOf<B>;
  using Working = detail::OrElse<T, detail::ArithmeticOfBoth<First, Second>>;
  return detail::tracked_sum<Working, First, Second>(
      detail::terms_of(detail::indexable(a), detail::indexable(b), options));
}

}  // namespace gh
