#include "harness/validate/input_sets.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "harness/backend/digest.hpp"

namespace gpuharness {
namespace {

// A random number in [0, 1).
double random_share(std::uint64_t key, std::size_t i) {
  return static_cast<double>(digest_term(key, i) >> 11) * 0x1p-53;
}

class SetMaker {
 public:
  SetMaker(const Reals& reals, const gh::ValueRange& range, std::uint64_t key)
      : reals_{reals}, range_{range}, key_{key} {
    const std::size_t count = std::min<std::size_t>(reals.size(), 4096);
    const auto sample = [&](std::size_t k) { return reals[k * reals.size() / count]; };
    for (std::size_t k = 0; k < count; ++k) mean_ += sample(k) / static_cast<double>(count);
    for (std::size_t k = 0; k < count; ++k) spread_ = std::hypot(spread_, sample(k) - mean_);
    spread_ /= std::sqrt(static_cast<double>(count));
    if (!std::isfinite(mean_)) mean_ = 0;
    if (!std::isnormal(spread_) || spread_ < 0x1p-40 * std::abs(mean_))
      spread_ = std::isnormal(mean_) ? std::abs(mean_) : 1;
  }

  [[nodiscard]] bool large() const {
    if (!std::isinf(far_end())) return false;
    return change([](std::size_t, double x) { return 100 * x; });
  }

  [[nodiscard]] bool small() const {
    if (!holds(0) || range_.whole) return false;
    return change([](std::size_t, double x) { return x / 300; });
  }

  // With a mean of 1 / (4 sqrt(u)) standard deviations, a one-pass variance is off by about 6%.
  // Narrower types are summed in float, so they need float's u here, or the largest ratio that
  // their digits can hold. Their spread is reduced to reach it, because products of larger values
  // would overflow in half precision.
  [[nodiscard]] bool shifted() const {
    const double u = reals_.precision().unit_roundoff;
    const double mean_to_spread = std::min(0.25 / std::sqrt(std::min(u, 0x1p-24)), 1 / u);
    if (std::isinf(far_end())) {
      const double shift = std::copysign(0.25 / std::sqrt(u) * spread_, far_end());
      const double spread_factor =
          std::min(1.0, (std::abs(mean_) + std::abs(shift)) / (mean_to_spread * spread_));
      return change(
          [&](std::size_t, double x) { return x + shift - (1 - spread_factor) * (x - mean_); });
    }
    if (range_.whole) return false;
    const double centre = far_end() - std::copysign(range_.high / 4 - range_.low / 4, far_end());
    return change([&](std::size_t, double x) {
      return centre + (x - mean_) / spread_ * centre / mean_to_spread;
    });
  }

  // If the range allows it, the values lie below -128, where exp underflows in float.
  [[nodiscard]] bool negative() const {
    if (range_.low >= 0 || range_.high < 0) return false;
    if (std::isinf(range_.low))
      return change([](std::size_t, double x) { return -128 - std::abs(x); });
    const double top = range_.whole ? -1 : range_.low / 16;
    return change(
        [&](std::size_t i, double) { return top + (range_.low - top) * random_share(key_, i); });
  }

  // Small whole numbers, with enough zeros that the sum of their squares stays below 1 / u and is
  // exact. The elements near the ends are never zero, so that a lost head or tail shows.
  [[nodiscard]] bool integers() const {
    const double exact_sums = 0.95 / std::min(reals_.precision().unit_roundoff, 0x1p-24);
    const auto count = static_cast<double>(reals_.size());
    std::vector<double> values =
        count * 9 < exact_sums ? std::vector{1.0, -1.0, 2.0, -2.0, 3.0} : std::vector{1.0, -1.0};
    std::erase_if(values, [&](double value) { return !holds(value); });
    if (values.empty()) values = {range_.low > 0 ? std::ceil(range_.low) : std::floor(range_.high)};
    if (values[0] == 0 || !holds(values[0])) return false;

    const double share = holds(0) ? std::min(15.0 / 16, exact_sums / count) : 1;
    const std::size_t end = std::min<std::size_t>(reals_.size() / 4, 4096);
    return change([&](std::size_t i, double) {
      const bool is_near_an_end = i < end || reals_.size() - i <= end;
      if (!is_near_an_end && random_share(key_, i) >= share) return 0.0;
      return values[digest_term(~key_, i) % values.size()];
    });
  }

  // The two spikes lie almost halfway between neighbouring 16-bit numbers, so that rounding them to
  // 16 bits or to TF32 has its greatest effect.
  [[nodiscard]] bool spike() const {
    constexpr double between = 1 + 0.97 * 0x1p-11;
    const double limit =
        std::isinf(far_end()) ? std::abs(mean_) + 16 * spread_ : std::abs(far_end());
    const double last = std::copysign(between * std::exp2(std::logb(limit / between)), far_end());
    // The other elements are zero. If the range excludes that, they are its smallest such number.
    const double near_end = std::clamp(0.0, range_.low, range_.high);
    const double rest =
        near_end == 0 ? 0
                      : std::copysign(between * std::exp2(std::ceil(std::log2(std::abs(near_end)))),
                                      near_end);
    return change([&](std::size_t i, double) {
      if (i + 1 == reals_.size()) return last;
      return i == 0 ? last / 2 : rest;
    });
  }

  // Places one of each special value, so that most outputs stay finite. A bounded range has no NaN.
  [[nodiscard]] bool special() const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    const double subnormal = 5 * reals_.precision().smallest;
    std::vector values{infinity, -infinity, 0.0, -0.0, subnormal, -subnormal};
    std::erase_if(values, [&](double x) { return !holds(x) || (range_.whole && x != 0); });
    if (holds(infinity) && holds(-infinity)) values.insert(values.begin(), std::nan(""));
    const std::size_t count = std::min(values.size(), reals_.size());
    for (std::size_t k = 0; k < count; ++k)
      reals_.set((2 * k + 1) * reals_.size() / (2 * count), values[k]);
    return count > 0;
  }

 private:
  [[nodiscard]] bool holds(double x) const { return range_.low <= x && x <= range_.high; }
  [[nodiscard]] double far_end() const {
    return range_.high >= -range_.low ? range_.high : range_.low;
  }

  template <class NewValue>
  [[nodiscard]] bool change(const NewValue& new_value) const {
    reals_.transform([&](std::size_t i, double x) {
      const double value = new_value(i, x);
      return std::clamp(range_.whole ? std::round(value) : value, range_.low, range_.high);
    });
    return true;
  }

  Reals reals_;
  gh::ValueRange range_;
  std::uint64_t key_;
  double mean_ = 0;
  double spread_ = 0;
};

}  // namespace

bool vary_values(const Elements& array, InputSet set, const gh::ValueRange& range,
                 std::uint64_t key) {
  const Reals reals{array};
  if (set == InputSet::declared || reals.size() == 0 || !(range.low < range.high)) return false;
  constexpr std::array makers{&SetMaker::large,    &SetMaker::small,    &SetMaker::shifted,
                              &SetMaker::negative, &SetMaker::integers, &SetMaker::spike,
                              &SetMaker::special};
  return (SetMaker{reals, range, key}.*makers.at(static_cast<std::size_t>(set) - 1))();
}

void perturb_values(const Elements& array, std::uint64_t key) {
  const Reals reals{array};
  const double u = reals.precision().unit_roundoff;
  const double share = u > 0x1p-24 ? 2 * u : std::cbrt(u * u);
  reals.transform(
      [&](std::size_t i, double x) { return x * (1 + share * (2 * random_share(key, i) - 1)); });
}

}  // namespace gpuharness
