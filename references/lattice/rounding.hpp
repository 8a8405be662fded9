// The conversions, in double alone: no float arithmetic and no narrowing cast decides a result.
// Each is one correctly rounded operation, or two, so a kernel must give the same bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace references::lattice {

// The float nearest to x, ties to even. Floats near x are 2^-23 of x's binade apart, and subnormal
// ones 2^-149. Doubles have that spacing in the binade 2^29 times higher, so adding it rounds.
inline double nearest_float(double x) {
  const double size = std::abs(x);
  if (std::isnan(x)) return x;
  if (size >= 0x1p128 - 0x1p103) return std::copysign(std::numeric_limits<double>::infinity(), x);
  constexpr std::uint64_t exponent_bits = 0x7ff0'0000'0000'0000;
  const auto binade = std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) & exponent_bits);
  const double shift = std::max(binade, 0x1p-126) * 0x1p29;
  return std::copysign((size + shift) - shift, x);
}

// For a float y. It rounds twice, as the published kernel does. The sum in double is a third
// rounding, but a harmless one: 53 bits are more than twice 24 and two.
inline double add_narrowed(double y, double x) { return nearest_float(y + nearest_float(x)); }

}  // namespace references::lattice
