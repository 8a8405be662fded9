// Decides whether one element is right.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <optional>
#include <span>

#include "gpuharness/sums.hpp"
#include "harness/validate/comparison.hpp"
#include "harness/validate/rules.hpp"
#include "harness/validate/slack.hpp"

namespace gpuharness {

struct Judgement {
  Flaw flaw = Flaw::none;
  double error = 0;
  double allowed = 0;
  // Its scale is 0 if it has no statistical part.
  gh::ErrorBound bound = {};  // NOLINT(readability-redundant-member-init)
  bool is_checked = true;
  bool may_be_unwritten = false;

  [[nodiscard]] double bound_used() const {
    if (error > 0 && allowed > 0) return std::min(error / allowed, beyond_any_bound);
    return flaw == Flaw::none ? 0 : beyond_any_bound;
  }
};

template <class T>
class ElementJudge {
 public:
  static constexpr bool is_real = !std::is_integral_v<T>;  // or complex
  using Expected = gh::Wide<T>;

  explicit ElementJudge(const Judging& judging)
      : judging_{judging}, values_{static_cast<const Expected*>(judging.expected.value)} {
    poison_.fill(judging.poison);
  }

  [[nodiscard]] Expected expected(std::size_t i) const { return values_[i]; }

  // The spacing of T's numbers at the expected value.
  [[nodiscard]] double ulp(std::size_t i) const {
    if constexpr (is_real) {
      constexpr std::uint64_t exponent_bits = 0x7ff0'0000'0000'0000;
      const auto binade =
          std::bit_cast<double>(std::bit_cast<std::uint64_t>(modulus(values_[i])) & exponent_bits);
      return std::max(binade * (2 * precision.unit_roundoff), precision.smallest);
    } else {
      return 1;
    }
  }

  [[nodiscard]] T before_launch(std::size_t i) const {
    Bytes bytes;
    bytes.fill(judging_.fill);
    if (judging_.overwritten)
      std::memcpy(bytes.data(), judging_.overwritten + i * sizeof(T), sizeof(T));
    return std::bit_cast<T>(bytes);
  }

  [[nodiscard]] bool is_untouched(std::size_t i, T got) const {
    return std::bit_cast<Bytes>(got) == std::bit_cast<Bytes>(before_launch(i));
  }

  // For any element but an unused one.
  Judgement operator()(std::size_t i, T got) const {
    const std::uint8_t rule = judging_.expected.rule[i];
    const bool is_stated = has_value(rule);
    Judgement judgement = is_stated ? stated(i, got, rule) : unstated(got);
    if (judgement.flaw == Flaw::none) {
      const bool may_be_poison = !is_stated || (rule & (GH_RULE_ANSWER | GH_RULE_UNDECIDED)) != 0;
      if (may_be_poison) track_poison(i, got, judgement);
      if (judging_.arranged && judging_.arranged->is_repeat(i)) judgement.flaw = Flaw::repeated;
    } else if (judgement.flaw > Flaw::never_written && is_poison(got)) {
      judgement = {Flaw::never_written, 0, judgement.allowed};
    }
    return judgement;
  }

  [[nodiscard]] ElementError error_of(std::size_t i, T got, const Judgement& judgement) const {
    const bool is_below = std::real(gh::widened(got)) < std::real(values_[i]);
    return {is_below ? -judgement.error : judgement.error, judgement.allowed, judgement.bound,
            modulus(values_[i]), ulp(i)};
  }

  // A fast path to the same judgements for most elements: those from `first` on, which share one
  // rule. If each is equal to its value, or is a float or a double within a finite tolerance, this
  // adds their errors and returns the kind of their tolerance. Otherwise it decides nothing.
  std::optional<ToleranceKind> add_if_plainly_right(std::size_t first, std::span<const T> got,
                                                    ErrorSizes& errors) const {
    const std::uint8_t rule = judging_.expected.rule[first];
    constexpr int kind = GH_RULE_VALUE | GH_RULE_ANSWER | GH_RULE_UNDECIDED;
    if ((rule & kind) != GH_RULE_VALUE || judging_.arranged) return std::nullopt;
    if constexpr (std::is_arithmetic_v<T>) {
      if (!is_real || rule == (GH_RULE_VALUE | GH_RULE_SAME_BITS))
        return add_if_equal(first, got, errors);
    }
    if constexpr (std::is_floating_point_v<T>) {
      constexpr int stated_bound = GH_RULE_ALLOWED;
      constexpr int statistical_bound = GH_RULE_ALLOWED | GH_RULE_STATISTICAL;
      constexpr int sum_bound = GH_RULE_MAGNITUDE;
      constexpr int sum_and_stated = GH_RULE_MAGNITUDE | GH_RULE_ALLOWED;
      const int bound_bits = rule & ~(GH_RULE_VALUE | GH_RULE_COUNTED);
      if (bound_bits == stated_bound) return add_if_within<stated_bound>(first, got, errors);
      if (bound_bits == statistical_bound)
        return add_if_within<statistical_bound>(first, got, errors);
      if (!judging_.depth) return std::nullopt;
      if (bound_bits == sum_bound) return add_if_within<sum_bound>(first, got, errors);
      if (bound_bits == sum_and_stated) return add_if_within<sum_and_stated>(first, got, errors);
    }
    return std::nullopt;
  }

  [[nodiscard]] bool are_zero(std::size_t first, std::size_t count) const {
    return std::all_of(values_ + first, values_ + first + count,
                       [](Expected value) { return value == Expected{}; });
  }

  [[nodiscard]] ZeroCheck zero_check(std::size_t i) const {
    const std::uint8_t rule = judging_.expected.rule[i];
    if (is_interval(rule) || rule == GH_RULE_LISTED)
      return stated(i, T{}, rule).flaw == Flaw::none ? ZeroCheck::zeros_pass
                                                     : ZeroCheck::zeros_fail;
    if (!has_value(rule) || (rule & GH_RULE_UNDECIDED) != 0 || values_[i] == Expected{})
      return ZeroCheck::answer_is_zero;
    const Judgement of_zero = stated(i, T{}, rule);
    if (of_zero.flaw != Flaw::none) return ZeroCheck::zeros_fail;
    // An answer that rounds to zero in the output's type counts as zero.
    return of_zero.error > precision.smallest / 2 ? ZeroCheck::zeros_pass
                                                  : ZeroCheck::answer_is_zero;
  }

  // Where the tolerance of a stated element comes from.
  [[nodiscard]] ToleranceKind tolerance_kind(std::size_t i, const Judgement& judgement) const {
    if (judgement.allowed == 0) return ToleranceKind::exact;
    if (judgement.bound.scale > 0 && judging_.are_inputs_random) return ToleranceKind::statistical;
    constexpr int modelled = GH_RULE_MAGNITUDE | GH_RULE_STATISTICAL | GH_RULE_COUNTED;
    const bool is_derived = (judging_.expected.rule[i] & modelled) != 0 ||
                            (judging_.expected.flags & GH_EXPECTED_DERIVED) != 0;
    return is_derived ? ToleranceKind::derived : ToleranceKind::chosen;
  }

 private:
  using Bytes = std::array<std::byte, sizeof(T)>;
  static constexpr gh::Precision precision = gh::precision_of<T>();
  static constexpr Judgement unchecked{.is_checked = false};

  std::optional<ToleranceKind> add_if_equal(std::size_t first, std::span<const T> got,
                                            ErrorSizes& errors) const {
    const auto is_same = [](Expected a, Expected b) {
      if constexpr (is_real) {
        return std::isfinite(a) &&
               std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b);
      } else {
        return a == b;
      }
    };
    if (!std::equal(got.begin(), got.end(), values_ + first, is_same)) return std::nullopt;
    errors.add_exact(got.size());
    return ToleranceKind::exact;
  }

  // `bound_bits` are the bits of the rule that make up the bound. They are a template argument, so
  // that the loop has no branch.
  template <std::uint8_t bound_bits>
  std::optional<ToleranceKind> add_if_within(std::size_t first, std::span<const T> got,
                                             ErrorSizes& errors) const {
    const double slack = slack_for(judging_.expected.rule[first]);
    const bool is_statistical = judging_.are_inputs_random;
    const auto widest = errors.add_if_all_allowed(got.size(), [&](std::size_t k) -> ElementError {
      const std::size_t i = first + k;
      const gh::ErrorBound bound = bound_of(i, bound_bits, slack);
      return {got[k] - values_[i], is_statistical ? bound.statistical() : bound.worst, bound,
              modulus(values_[i]), ulp(i)};
    });
    if (!widest) return std::nullopt;
    return tolerance_kind(first, {.allowed = widest->allowed, .bound = {.scale = widest->scale}});
  }

  [[nodiscard]] bool is_poison(T got) const {
    return !judging_.buffer.overwrites && std::bit_cast<Bytes>(got) == poison_;
  }

  void track_poison(std::size_t i, T got, Judgement& judgement) const {
    std::byte& is_written = judging_.written.flags[i];
    if (!is_poison(got)) is_written = std::byte{1};
    if (is_written != std::byte{0}) return;
    judgement.may_be_unwritten = true;
    if (judging_.written.is_last_chance) judgement.flaw = Flaw::never_written;
  }

  [[nodiscard]] Judgement unstated([[maybe_unused]] T got) const {
    Judgement judgement = unchecked;
    if ((judging_.expected.flags & GH_EXPECTED_SAMPLED) == 0) {
      judgement.flaw = Flaw::unstated;
    } else if constexpr (is_real) {
      const bool is_number = std::ranges::all_of(parts_of(gh::widened(got)), is_finite);
      if (!is_number && !judging_.skips_undefined) judgement.flaw = Flaw::not_finite;
    }
    return judgement;
  }

  // Takes the value within the tolerance that is furthest from zero, and rounds it to T.
  static double overflowed(double value, double allowed) {
    const double furthest = value + std::copysign(allowed, value);
    if constexpr (gh::is_complex<T>) {
      return static_cast<typename T::value_type>(furthest);
    } else {
      return gh::widened(static_cast<T>(furthest));
    }
  }

  static bool is_finite(double part) { return std::isfinite(part); }

  [[nodiscard]] Judgement stated(std::size_t i, T got, std::uint8_t rule) const
    requires(!is_real)
  {
    if ((rule & GH_RULE_ANSWER) != 0) {
      if ((rule & GH_RULE_UNDECIDED) != 0 || (got != 0) == (values_[i] != 0)) return {};
      return {got != 0 ? Flaw::false_yes : Flaw::false_no};
    }
    if ((rule & GH_RULE_UNDECIDED) != 0) [[unlikely]] {
      return among_several(i, got, rule);
    }
    if (got == values_[i]) return {};
    const auto [low, high] = std::minmax(got, values_[i]);
    return {Flaw::wrong, static_cast<double>(static_cast<long double>(high) - low)};
  }

  // For an integer that has several right values.
  [[nodiscard]] Judgement among_several(std::size_t i, T got, std::uint8_t rule) const {
    if (is_interval(rule)) {
      const double width = judging_.expected.allowed[i];
      const auto above = static_cast<double>(static_cast<long double>(got) - values_[i]);
      if (above >= 0 && above <= width) return {Flaw::none, 0, width};
      return {Flaw::wrong, above < 0 ? width - above : above, width};
    }
    if (rule != GH_RULE_LISTED) return unchecked;
    const auto lists = StatedRanges::of(judging_.expected).lists_in({i, i + 1});
    if (lists.empty()) return {Flaw::unstated};
    const auto answer = static_cast<std::uint64_t>(+got);
    return {std::ranges::binary_search(lists[0].answers, answer) ? Flaw::none : Flaw::wrong};
  }

  // An 8-bit real stores its largest number in place of a larger one.
  static bool is_saturated([[maybe_unused]] double got, [[maybe_unused]] double wanted) {
    if constexpr (sizeof(T) == 1) {
      return std::abs(wanted) > T::largest && got == std::copysign(T::largest, wanted);
    } else {
      return false;
    }
  }

  [[nodiscard]] double slack_for(std::uint8_t rule) const {
    return takes_slack(rule) ? judging_.slack : 0;
  }

  [[nodiscard]] gh::ErrorBound bound_of(std::size_t i, std::uint8_t rule, double slack) const {
    const gh_expected& expected = judging_.expected;
    gh::ErrorBound bound;
    if ((rule & GH_RULE_ALLOWED) != 0) bound.worst = bound.bias = expected.allowed[i];
    if ((rule & GH_RULE_STATISTICAL) != 0) {
      bound.bias = bound.worst * expected.likely[i].bias;
      bound.scale = bound.worst * expected.likely[i].scale;
    }
    if ((rule & GH_RULE_MAGNITUDE) != 0) {
      const gh::ErrorBound sum =
          gh::sum_bound<T>(modulus(values_[i]), expected.magnitude[i * magnitude_stride_], depth_);
      bound = {bound.worst + sum.worst, bound.bias + sum.bias, bound.scale + sum.scale};
    }
    return {bound.worst + slack, bound.bias + slack, bound.scale};
  }

  // NaN and infinity are handled first, so that no comparison below sees one.
  [[nodiscard]] Judgement stated(std::size_t i, T got, std::uint8_t rule) const
    requires is_real
  {
    if ((rule & GH_RULE_UNDECIDED) != 0) return unchecked;
    auto gots = parts_of(gh::widened(got));
    auto wanted = parts_of(values_[i]);
    if ((rule & GH_RULE_SAME_BITS) == 0 && is_saturated(gots[0], wanted[0])) return {};
    const bool has_finite_part = std::ranges::any_of(wanted, is_finite);
    for (std::size_t part = 0; part < wanted.size(); ++part) {
      if (is_finite(wanted[part])) continue;
      if (judging_.skips_undefined) return unchecked;
      if (std::isnan(wanted[part]) ? !std::isnan(gots[part]) : gots[part] != wanted[part]) {
        return {Flaw::wrong};
      }
      gots[part] = wanted[part] = 0;
    }
    if (!has_finite_part) return {};

    if ((rule & GH_RULE_MAGNITUDE) != 0 && !judging_.depth) return {Flaw::no_depth};
    const gh::ErrorBound bound = bound_of(i, rule, slack_for(rule));
    if (!std::isfinite(bound.worst) || bound.worst < 0)
      return judging_.skips_undefined ? unchecked : Judgement{Flaw::bad_tolerance, 0, bound.worst};
    return against_bound(gots, wanted, bound, (rule & GH_RULE_SAME_BITS) != 0);
  }

  template <class Parts>
  [[nodiscard]] Judgement against_bound(Parts gots, const Parts& wanted,
                                        const gh::ErrorBound& bound, bool is_sign_demanded) const {
    const double allowed = judging_.are_inputs_random ? bound.statistical() : bound.worst;
    for (std::size_t part = 0; part < wanted.size(); ++part) {  // a right result may overflow
      if (std::isinf(gots[part]) &&
          gots[part] == overflowed(wanted[part], std::min(allowed, std::abs(wanted[part]))))
        gots[part] = wanted[part];
    }
    if (!std::ranges::all_of(gots, is_finite)) return {Flaw::not_finite, 0, allowed};

    double error = 0;
    bool sign_differs = false;
    for (std::size_t part = 0; part < wanted.size(); ++part) {
      const double difference = std::abs(gots[part] - wanted[part]);
      error = std::min(part == 0 ? difference : std::hypot(error, difference), beyond_any_bound);
      sign_differs |= std::signbit(gots[part]) != std::signbit(wanted[part]);
    }
    sign_differs &= is_sign_demanded;
    if (error > allowed) return {Flaw::wrong, error, allowed, bound};
    return {sign_differs ? Flaw::sign_of_zero : Flaw::none, error, allowed, bound};
  }

  const Judging& judging_;
  const Expected* values_;
  double depth_ = static_cast<double>(judging_.depth.value_or(0));
  std::size_t magnitude_stride_ =
      (judging_.expected.flags & GH_EXPECTED_ONE_MAGNITUDE) == 0 ? 1 : 0;
  Bytes poison_{};
};

}  // namespace gpuharness
