// What a variant declares about its arithmetic, and the number formats that it can name.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "gpuharness/abi.h"
#include "gpuharness/elements.hpp"

namespace gh {

// In the order of gh_format.
enum class Format : std::uint8_t { none, f64, f32, tf32, f16, bf16, e4m3, e5m2 };

// Where a variant is less precise than IEEE arithmetic in the reference's type.
struct Arithmetic {
  Format accumulator = Format::none;   // of sums and dot products
  Format tensor_cores = Format::none;  // dot products run on them, with operands of this format
  bool fast_math = false;              // intrinsics such as __expf. It includes flush_to_zero
  bool flush_to_zero = false;          // subnormal numbers may become zero

  bool operator==(const Arithmetic&) const = default;
  [[nodiscard]] constexpr bool flushes() const { return fast_math || flush_to_zero; }
};

// One step of a tensor core adds `products` products to the accumulator. It cuts each of them, and
// the accumulator, toward zero by up to `term_cut` of the largest, and the result by `result_cut`.
struct TensorStep {
  std::size_t products = 0;  // 0 if it rounds as IEEE arithmetic does
  double term_cut = 0;
  double result_cut = 0;
};

struct FormatFacts {
  const char* name;
  Precision precision;
  TensorStep step;  // of the GPU that loses the most: an A100, and for fp8 an H100

  [[nodiscard]] constexpr double smallest_normal() const {
    return precision.smallest / (2 * precision.unit_roundoff);
  }
};

inline constexpr std::array<FormatFacts, 8> formats{{
    {"none", {0, 0}, {}},
    {"f64", precision_of<double>(), {}},
    {"f32", precision_of<float>(), {}},
    {"tf32", {0x1p-11, 0x1p-136}, {4, 0x1p-24, 0x1p-23}},
    {"f16", precision_of<Half>(), {8, 0x1p-24, 0x1p-23}},
    {"bf16", precision_of<BFloat16>(), {8, 0x1p-24, 0x1p-23}},
    {"e4m3", {0x1p-4, 0x1p-9}, {32, 0x1p-13, 0x1p-13}},
    {"e5m2", {0x1p-3, 0x1p-16}, {32, 0x1p-13, 0x1p-13}},
}};

constexpr const FormatFacts& facts_of(Format format) {
  return formats.at(static_cast<std::size_t>(format));
}

constexpr gh_arithmetic to_abi(const Arithmetic& arithmetic) {
  return {static_cast<gh_format>(arithmetic.accumulator),
          static_cast<gh_format>(arithmetic.tensor_cores),
          (arithmetic.fast_math ? std::uint64_t{GH_ARITHMETIC_FAST_MATH} : 0) |
              (arithmetic.flush_to_zero ? std::uint64_t{GH_ARITHMETIC_FLUSH_TO_ZERO} : 0)};
}

constexpr Arithmetic arithmetic_from(const gh_arithmetic& abi) {
  return {static_cast<Format>(abi.accumulator), static_cast<Format>(abi.tensor_cores),
          (abi.flags & GH_ARITHMETIC_FAST_MATH) != 0,
          (abi.flags & GH_ARITHMETIC_FLUSH_TO_ZERO) != 0};
}

namespace detail {

// The most that a result loses when it underflows. For double it is always the smallest normal
// number, because computing a bound with subnormal doubles is slow.
template <class T>
constexpr double underflow_error(const Arithmetic& arithmetic) {
  constexpr Precision precision = precision_of<T>();
  constexpr double smallest_normal = precision.smallest / (2 * precision.unit_roundoff);
  return arithmetic.flushes() || precision.unit_roundoff < 0x1p-40 ? smallest_normal
                                                                   : precision.smallest;
}

// The call of the reference that is under way. A plugin has one at a time, on any number of
// threads. It is global because an operator has no argument that could carry it.
struct ReferenceRun {
  Arithmetic arithmetic;
  std::atomic<bool> used_arithmetic = false;
  std::uint64_t number = 0;
};

inline ReferenceRun reference_run;

inline void begin_reference(const Arithmetic& arithmetic) {
  reference_run.arithmetic = arithmetic;
  reference_run.used_arithmetic = false;
  ++reference_run.number;
}

// Many threads come here, so the flag is written only once.
inline void note_use_of_arithmetic() {
  if (!reference_run.used_arithmetic.load(std::memory_order_relaxed))
    reference_run.used_arithmetic.store(true, std::memory_order_relaxed);
}

inline const Arithmetic& declared_arithmetic() {
  note_use_of_arithmetic();
  return reference_run.arithmetic;
}

}  // namespace detail
}  // namespace gh
