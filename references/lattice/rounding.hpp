// The conversions, computed in double only, so that no float arithmetic or narrowing cast decides a
// result. Each is one or two correctly rounded operations, so a kernel must give the same bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace references::lattice {

// The float nearest to x, ties to even. The spacing of floats near x is 2^-23 times the power of
// two below x, or 2^-149 for subnormals. Doubles that are 2^29 times larger have the same spacing,
// so adding such a number and subtracting it again rounds x to a float.
inline double nearest_float(double x) {
  const double size = std::abs(x);
  if (std::isnan(x)) return x;
  if (size >= 0x1p128 - 0x1p103) return std::copysign(std::numeric_limits<double>::infinity(), x);
  constexpr std::uint64_t exponent_bits = 0x7ff0'0000'0000'0000;
  const auto binade = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) & exponent_bits);
  const double shift = std::max(binade, 0x1p-126) * 0x1p29;
  return std::copysign((size + shift) - shift, x);
}

// y must be a float. The result is rounded twice, as in the published kernel. The sum in double is
// a third rounding, but it cannot change the result, because 53 >= 2 * 24 + 2.
inline double add_narrowed(double y, double x) { return nearest_float(y + nearest_float(x)); }

}  // namespace references::lattice
