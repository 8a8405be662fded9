// A sequence whose items are computed when they are read, so that a large buffer of floats can be
// viewed as doubles without a copy.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace references {

template <class T>
class List {
 public:
  List() = default;
  List(std::size_t size, std::function<T(std::size_t)> item)
      : size_{size}, item_{std::move(item)} {}

  // Borrows the items, as a span does.
  template <std::convertible_to<std::span<const T>> Items>
  List(const Items& items)
      : List{items.size(), [first = items.data()](std::size_t i) { return first[i]; }} {}

  static List owning(std::vector<T> items) {
    const std::size_t size = items.size();
    return {size, [kept = std::move(items)](std::size_t i) { return kept[i]; }};
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  T operator[](std::size_t i) const { return item_(i); }
  [[nodiscard]] T back() const { return item_(size_ - 1); }

  // A minimal iterator, for range-based for loops.
  struct Cursor {
    const List* list;
    std::size_t index;
    T operator*() const { return (*list)[index]; }
    void operator++() { ++index; }
    bool operator==(const Cursor&) const = default;
  };
  [[nodiscard]] Cursor begin() const { return {this, 0}; }
  [[nodiscard]] Cursor end() const { return {this, size_}; }

 private:
  std::size_t size_ = 0;
  std::function<T(std::size_t)> item_;
};

}  // namespace references
