// The types that a buffer may hold, and how their values pass to and from double.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "gpuharness/abi.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own types
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace gh {

// A 16-bit real for host code. It has the bits of CUDA's type, and no arithmetic of its own.
template <int fraction_bits>
struct ShortReal {
  static constexpr int bias = (1 << (14 - fraction_bits)) - 1;
  static constexpr unsigned infinity = 0x7fffU >> fraction_bits << fraction_bits;

  std::uint16_t bits = 0;

  ShortReal() = default;

  // Rounds once: to the nearest, and a tie to the even neighbour.
  explicit ShortReal(double value)
      : bits{static_cast<std::uint16_t>((std::signbit(value) ? 0x8000U : 0U) |
                                        encoded(std::abs(value)))} {}

  operator float() const {
    const unsigned size = bits & 0x7fffU;
    float value = size == infinity ? HUGE_VALF : std::numeric_limits<float>::quiet_NaN();
    if (size < infinity) {
      constexpr auto rebias = static_cast<std::uint32_t>(254 - bias) << 23;
      value = std::bit_cast<float>(size << (23 - fraction_bits)) * std::bit_cast<float>(rebias);
    }
    return std::copysign(value, std::bit_cast<float>(std::uint32_t{bits} << 16));
  }

 private:
  static unsigned encoded(double size) {
    if (std::isnan(size)) return 0x7fff;
    const int exponent = std::max(std::ilogb(size), 1 - bias);
    if (exponent > bias) return infinity;
    // The leading bit, and any carry from the rounding, add to the exponent.
    const double steps = std::nearbyint(std::ldexp(size, fraction_bits - exponent));
    return (static_cast<unsigned>(exponent + bias - 1) << fraction_bits) +
           static_cast<unsigned>(steps);
  }
};

using Half = ShortReal<10>;
using BFloat16 = ShortReal<7>;

// An 8-bit real for host code. It has the bits of CUDA's type, and no arithmetic of its own.
template <int fraction_bits>
struct Float8 {
  static constexpr int bias = (1 << (6 - fraction_bits)) - 1;
  static constexpr bool has_infinity = fraction_bits == 2;
  static constexpr unsigned largest_bits = has_infinity ? 0x7b : 0x7e;
  static constexpr double largest = has_infinity ? 57344 : 448;

  std::uint8_t bits = 0;

  Float8() = default;

  // Rounds to the nearest, and a tie to the even neighbour. A number that is too large saturates,
  // as in CUDA's conversions.
  explicit Float8(double value)
      : bits{static_cast<std::uint8_t>((std::signbit(value) ? 0x80U : 0U) |
                                       encoded(std::abs(value)))} {}

  operator float() const {
    const unsigned size = bits & 0x7fU;
    float value = has_infinity && size == largest_bits + 1
                      ? HUGE_VALF
                      : std::numeric_limits<float>::quiet_NaN();
    if (size <= largest_bits) {
      constexpr auto rebias = static_cast<std::uint32_t>(254 - bias) << 23;
      value = std::bit_cast<float>(size << (23 - fraction_bits)) * std::bit_cast<float>(rebias);
    }
    return std::copysign(value, std::bit_cast<float>(std::uint32_t{bits} << 24));
  }

 private:
  static unsigned encoded(double size) {
    if (std::isnan(size)) return 0x7f;
    if (size >= largest) return has_infinity && std::isinf(size) ? largest_bits + 1 : largest_bits;
    const int exponent = std::max(std::ilogb(size), 1 - bias);
    const double steps = std::nearbyint(std::ldexp(size, fraction_bits - exponent));
    return (static_cast<unsigned>(exponent + bias - 1) << fraction_bits) +
           static_cast<unsigned>(steps);
  }
};

using E4M3 = Float8<3>;
using E5M2 = Float8<2>;

template <class T>
inline constexpr bool is_complex = false;
template <class T>
inline constexpr bool is_complex<std::complex<T>> = true;

namespace detail {

template <class T, class... Ts>
inline constexpr bool is_one_of = (std::is_same_v<T, Ts> || ...);

// For a static_assert that fires only when its template is used.
template <class...>
inline constexpr bool never = false;

}  // namespace detail

template <class T>
constexpr gh_type type_of() {
  if constexpr (std::is_same_v<T, bool>) {
    return GH_BOOL;
  } else if constexpr (std::is_integral_v<T>) {
    constexpr gh_type signed_type = GH_I8 + 2 * std::countr_zero(sizeof(T));
    return std::is_signed_v<T> ? signed_type : signed_type + 1;
  } else if constexpr (detail::is_one_of<T, float, double>) {
    return sizeof(T) == 4 ? GH_F32 : GH_F64;
  } else if constexpr (detail::is_one_of<T, Half, __half>) {
    return GH_F16;
  } else if constexpr (detail::is_one_of<T, BFloat16, __nv_bfloat16>) {
    return GH_BF16;
  } else if constexpr (detail::is_one_of<T, E4M3, __nv_fp8_e4m3>) {
    return GH_E4M3;
  } else if constexpr (detail::is_one_of<T, E5M2, __nv_fp8_e5m2>) {
    return GH_E5M2;
  } else {
    static_assert(
        detail::is_one_of<T, std::complex<float>, std::complex<double>>,
        "a buffer holds integers, float, double, bool, gh::Half, gh::BFloat16, gh::E4M3, "
        "gh::E5M2 or std::complex. Give a struct or a vector type a further axis instead");
    return sizeof(T) == 8 ? GH_C64 : GH_C128;
  }
}

// What a reference computes a T in.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>, T,
                                std::conditional_t<is_complex<T>, std::complex<double>, double>>;

template <class T>
Wide<T> widened(T value) {
  if constexpr (std::is_arithmetic_v<T> || is_complex<T>) {
    return value;
  } else {
    return static_cast<float>(value);
  }
}

// Of a real type, or of a complex one's parts.
struct Precision {
  double unit_roundoff;
  double smallest;  // positive number
};

template <class T>
constexpr Precision precision_of() {
  if constexpr (is_complex<T>) {
    return precision_of<typename T::value_type>();
  } else if constexpr (std::is_integral_v<T>) {
    return {0, 0};
  } else if constexpr (std::is_floating_point_v<T>) {
    return {std::numeric_limits<T>::epsilon() / 2, std::numeric_limits<T>::denorm_min()};
  } else if constexpr (sizeof(T) == 1) {
    return type_of<T>() == GH_E4M3 ? Precision{0x1p-4, 0x1p-9} : Precision{0x1p-3, 0x1p-16};
  } else {
    return type_of<T>() == GH_F16 ? Precision{0x1p-11, 0x1p-24} : Precision{0x1p-8, 0x1p-133};
  }
}

// Calls visit(T{}) with the C++ type.
template <class Visit>
auto with_element_type(gh_type type, const Visit& visit) {
  switch (type) {
    case GH_I8:
      return visit(std::int8_t{});
    case GH_U8:
      return visit(std::uint8_t{});
    case GH_I16:
      return visit(std::int16_t{});
    case GH_U16:
      return visit(std::uint16_t{});
    case GH_I32:
      return visit(std::int32_t{});
    case GH_U32:
      return visit(std::uint32_t{});
    case GH_I64:
      return visit(std::int64_t{});
    case GH_U64:
      return visit(std::uint64_t{});
    case GH_F16:
      return visit(Half{});
    case GH_BF16:
      return visit(BFloat16{});
    case GH_E4M3:
      return visit(E4M3{});
    case GH_E5M2:
      return visit(E5M2{});
    case GH_BOOL:
      return visit(bool{});
    case GH_F32:
      return visit(float{});
    case GH_C64:
      return visit(std::complex<float>{});
    case GH_C128:
      return visit(std::complex<double>{});
    default:
      return visit(double{});
  }
}

}  // namespace gh
