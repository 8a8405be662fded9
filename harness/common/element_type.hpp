// The element types of buffers, at run time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "gpuharness/abi.h"

namespace gpuharness {

struct ElementType {
  std::string_view name;
  std::string_view numpy_code;
  std::size_t bytes;
};

// Indexed by gh_type.
inline constexpr std::array<ElementType, 10> element_types{{{"i8", "i1", 1},
                                                            {"u8", "u1", 1},
                                                            {"i16", "i2", 2},
                                                            {"u16", "u2", 2},
                                                            {"i32", "i4", 4},
                                                            {"u32", "u4", 4},
                                                            {"i64", "i8", 8},
                                                            {"u64", "u8", 8},
                                                            {"f32", "f4", 4},
                                                            {"f64", "f8", 8}}};

constexpr bool is_real(gh_type type) { return type == GH_F32 || type == GH_F64; }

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
    case GH_F32:
      return visit(float{});
    default:
      return visit(double{});
  }
}

}  // namespace gpuharness
