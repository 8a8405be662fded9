#include <cmath>
#include <limits>

#include "plugins/scan/operation/operations.hpp"

namespace scan {
namespace {

// x[i] = r[i + 1] - r[i] for random r below 256, so any consecutive items sum to less than 256.
template <class T>
void fill_differences(const gh::Inputs& in, gh::Input<T> input) {
  const std::span<T> items = in[input];
  gh::parallel_ranges(items.size(), 1 << 14, [&](std::size_t begin, std::size_t end) {
    gh::Random random = in.random(input, begin);
    auto before = static_cast<int>(random.bits() % 256);
    for (std::size_t i = begin; i < end; ++i) {
      const auto after = static_cast<int>(random.bits() % 256);
      items[i] = static_cast<T>(after - before);
      before = after;
    }
  });
}

template <class T>
T alternating(T size, std::size_t i, gh::Random& random) {
  if constexpr (std::is_integral_v<T>) {
    const auto bits = static_cast<std::make_unsigned_t<T>>(size);
    return static_cast<T>(i % 2 == 0 ? bits : 0 - bits);
  } else {
    return static_cast<T>(random.uniform(0.999, 1) * (i % 2 == 0 ? size : -size));
  }
}

template <class T>
void fill(const Scan& scan, const gh::Inputs& in, gh::Input<T> input) {
  const T value = std::get<T>(scan.value);
  const auto each = [&](const auto& item) { in.fill(input, item); };
  switch (scan.distribution) {
    case Distribution::uniform:
      if constexpr (std::is_integral_v<T>) return in.fill_uniform(input);
      // The items have both signs but a positive mean. The sums then grow, and a lost carry is
      // large compared with the tolerance.
      return each([](std::size_t, gh::Random& random) { return random.uniform(-1, 2); });
    case Distribution::differences:
      return fill_differences(in, input);
    case Distribution::digits:
      return each([](std::size_t, gh::Random& random) { return random.bits() % 10; });
    case Distribution::constant:
      return each([&](std::size_t, gh::Random&) { return value; });
    case Distribution::lone:
      in[input][scan.position] = value;
      return;
    case Distribution::alternating:
      return each([&](std::size_t i, gh::Random& random) { return alternating(value, i, random); });
    case Distribution::subnormal:
      return each([](std::size_t, gh::Random& random) {
        return random.uniform(-1, 1) * static_cast<double>(std::numeric_limits<T>::min());
      });
  }
}

template <class T>
void place_special(const Scan& scan, std::span<T> items) {
  using Limits = std::numeric_limits<T>;
  if (scan.special == Special::none) return;
  items[scan.position] = scan.special == Special::nan ? Limits::quiet_NaN() : Limits::infinity();
  if (scan.special == Special::inf_then_minus_inf) {
    items[(scan.position + scan.n + 1) / 2] = -Limits::infinity();
  }
}

}  // namespace

void generate(const Scan& scan, gh::Inputs& in) {
  const auto of_type = [&]<class T>(T /*init*/) {
    fill(scan, in, scan.input.as<T>());
    if constexpr (std::is_floating_point_v<T>) {
      in.vary(scan.input);
      place_special(scan, in[scan.input.as<T>()]);
    }
  };
  std::visit(of_type, scan.init);
}

}  // namespace scan
