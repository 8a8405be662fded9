// The element types of buffers, at run time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "gpuharness/elements.hpp"

namespace gpuharness {

struct ElementType {
  std::string_view name;
  std::string_view numpy_code;
  std::size_t bytes;
};

// Indexed by gh_type. NumPy has no bfloat16, and saves ml_dtypes.bfloat16 as two opaque bytes.
inline constexpr std::array<ElementType, 17> element_types{{{"i8", "i1", 1},
                                                            {"u8", "u1", 1},
                                                            {"i16", "i2", 2},
                                                            {"u16", "u2", 2},
                                                            {"i32", "i4", 4},
                                                            {"u32", "u4", 4},
                                                            {"i64", "i8", 8},
                                                            {"u64", "u8", 8},
                                                            {"f32", "f4", 4},
                                                            {"f64", "f8", 8},
                                                            {"f16", "f2", 2},
                                                            {"bf16", "V2", 2},
                                                            {"c64", "c8", 8},
                                                            {"c128", "c16", 16},
                                                            {"e4m3", "V1", 1},
                                                            {"e5m2", "f1", 1},
                                                            {"bool", "b1", 1}}};

constexpr bool is_integer(gh_type type) { return type <= GH_U64 || type == GH_BOOL; }
constexpr bool is_fp8(gh_type type) { return type == GH_E4M3 || type == GH_E5M2; }
constexpr bool is_complex(gh_type type) { return type == GH_C64 || type == GH_C128; }

// The type in which a reference gives the expected values for a buffer of this type.
constexpr gh_type wide_type(gh_type type) {
  if (is_integer(type)) return type;
  return is_complex(type) ? gh_type{GH_C128} : gh_type{GH_F64};
}

// The components of an expected value: itself, or its real and imaginary parts.
inline std::array<double, 1> parts_of(double value) { return {value}; }
inline std::array<double, 2> parts_of(std::complex<double> value) {
  return {value.real(), value.imag()};
}

template <class T>
double modulus(T element) {
  if constexpr (std::is_integral_v<T>) {
    return std::abs(static_cast<double>(element));
  } else {
    return std::abs(gh::widened(element));
  }
}

// Calls visit(T{}) with the C++ type. A bool is read as a byte, because a wrong one can hold any
// bits.
template <class Visit>
auto with_element_type(gh_type type, const Visit& visit) {
  return gh::with_element_type(type, [&]<class T>(T) {
    return visit(std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>{});
  });
}

}  // namespace gpuharness
