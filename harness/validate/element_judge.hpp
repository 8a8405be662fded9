// The verdict on one element.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "gpuharness/allowances.hpp"
#include "harness/validate/comparison.hpp"

namespace gpuharness {

// An error where none is allowed. It is finite, so that JSON can hold it.
inline constexpr double beyond_any_bound = std::numeric_limits<double>::max();

struct Judgement {
  Flaw flaw = Flaw::none;
  double error = 0;
  double allowed = 0;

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
    growth_ = gh::roundings<T>(static_cast<double>(judging.depth.value_or(0) + 1));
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

  Judgement operator()(std::size_t i, T got) const {
    const std::uint8_t rule = judging_.expected.rule[i];
    if ((rule & GH_RULE_VALUE) == 0) return {unstated(i, got)};
    Judgement judgement = stated(i, got, rule);
    const bool is_variants_fault =
        judgement.flaw == Flaw::not_finite || judgement.flaw == Flaw::wrong;
    if (is_variants_fault && is_poison(got))
      judgement = {Flaw::never_written, 0, judgement.allowed};
    return judgement;
  }

 private:
  using Bytes = std::array<std::byte, sizeof(T)>;
  static constexpr gh::Precision precision = gh::precision_of<T>();

  [[nodiscard]] bool is_poison(T got) const {
    return !judging_.buffer.overwrites && std::bit_cast<Bytes>(got) == poison_;
  }

  [[nodiscard]] Flaw unstated(std::size_t i, T got) const {
    if (judging_.poison_seen == nullptr) return Flaw::unstated;
    const std::byte now = is_poison(got) ? judging_.poison : std::byte{0};
    const std::byte before = std::exchange(judging_.poison_seen[i], now);
    if (now != std::byte{0} && before != std::byte{0} && now != before) return Flaw::never_written;
    if constexpr (is_real) {
      if (!std::ranges::all_of(parts_of(gh::widened(got)), is_finite)) return Flaw::not_finite;
    }
    return Flaw::none;
  }

  static bool is_finite(double part) { return std::isfinite(part); }

  // A poison is not zero, but must not pass for a yes. All ones may: many programs say yes so.
  [[nodiscard]] Flaw answered(std::size_t i, T got, std::uint8_t rule) const {
    if (got != 0 && got != static_cast<T>(-1) && is_poison(got)) return Flaw::never_written;
    if ((rule & GH_RULE_UNDECIDED) != 0 || (got != 0) == (values_[i] != 0)) return Flaw::none;
    return got != 0 ? Flaw::false_yes : Flaw::false_no;
  }

  [[nodiscard]] Judgement stated(std::size_t i, T got, std::uint8_t rule) const
    requires(!is_real)
  {
    if ((rule & GH_RULE_ANSWER) != 0) return {answered(i, got, rule)};
    if (got == values_[i]) return {};
    const auto [low, high] = std::minmax(got, values_[i]);
    return {Flaw::wrong, static_cast<double>(static_cast<long double>(high) - low)};
  }

  // NaN and infinity come first: no comparison below ever sees one.
  [[nodiscard]] Judgement stated(std::size_t i, T got, std::uint8_t rule) const
    requires is_real
  {
    auto gots = parts_of(gh::widened(got));
    auto wanted = parts_of(values_[i]);
    const bool has_finite_part = std::ranges::any_of(wanted, is_finite);
    for (std::size_t part = 0; part < wanted.size(); ++part) {
      if (is_finite(wanted[part])) continue;
      if (std::isnan(wanted[part]) ? !std::isnan(gots[part]) : gots[part] != wanted[part]) {
        return {Flaw::wrong};
      }
      gots[part] = wanted[part] = 0;
    }
    if (!has_finite_part) return {};

    double allowed = 0;
    if ((rule & GH_RULE_ALLOWED) != 0) allowed += judging_.expected.allowed[i];
    if ((rule & GH_RULE_MAGNITUDE) != 0) {
      if (!judging_.depth) return {Flaw::no_depth};
      const bool is_shared = (judging_.expected.flags & GH_EXPECTED_ONE_MAGNITUDE) != 0;
      allowed += growth_ * judging_.expected.magnitude[is_shared ? 0 : i];
    }
    if (!std::isfinite(allowed) || allowed < 0) return {Flaw::bad_allowance, 0, allowed};
    if (!std::ranges::all_of(gots, is_finite)) return {Flaw::not_finite, 0, allowed};

    double error = 0;
    bool sign_differs = false;
    for (std::size_t part = 0; part < wanted.size(); ++part) {
      const double difference = std::abs(gots[part] - wanted[part]);
      error = std::min(part == 0 ? difference : std::hypot(error, difference), beyond_any_bound);
      sign_differs |= std::signbit(gots[part]) != std::signbit(wanted[part]);
    }
    sign_differs &= (rule & GH_RULE_SAME_BITS) != 0;
    if (error > allowed) return {Flaw::wrong, error, allowed};
    return {sign_differs ? Flaw::sign_of_zero : Flaw::none, error, allowed};
  }

  const Judging& judging_;
  const Expected* values_;
  Bytes poison_{};
  double growth_ = 0;
};

}  // namespace gpuharness
