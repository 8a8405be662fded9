// An operation's minimum work over a time, and as a share of the device's limits.
#pragma once

#include <algorithm>

#include "gpuharness/abi.h"
#include "harness/results/records.hpp"

namespace gpuharness {

// In operations a second. It is that of the tensor cores if the variant declares that it uses them.
inline double arithmetic_peak(const gh_work& work, gh::Format tensor_cores, const Limits& limits) {
  using enum gh::Format;
  std::optional<double> peak;
  if (tensor_cores == tf32) peak = limits.tensor_tf32_flops_per_s;
  if (tensor_cores == f16 || tensor_cores == bf16) peak = limits.tensor_f16_flops_per_s;
  if (tensor_cores == e4m3 || tensor_cores == e5m2) peak = limits.tensor_fp8_flops_per_s;
  return peak.value_or(work.flop_type == GH_F64 ? limits.f64_flops_per_s : limits.f32_flops_per_s);
}

// `output_bytes` is the size of the operation's outputs.
inline Throughput throughput_of(const gh_work& work, double output_bytes, gh::Format tensor_cores,
                                const Timing& timing, const Limits& limits) {
  const double seconds = timing.median_s;
  // The last writes stay in the cache. Some traffic is always left, for a job that only writes.
  const double cached = std::min({output_bytes, limits.cached_write_bytes, work.bytes / 2});
  const double memory_s = (work.bytes - cached) / limits.copy_bytes_per_s;
  const double arithmetic_s = work.flops / arithmetic_peak(work, tensor_cores, limits);
  const bool is_arithmetic = arithmetic_s > memory_s;
  return {.bytes_per_s = work.bytes / seconds,
          .warm_bytes_per_s = work.bytes / timing.warm_s,
          .flops_per_s = work.flops / seconds,
          .items_per_s = work.items / seconds,
          .fraction_of_limit = (is_arithmetic ? arithmetic_s : memory_s) / seconds,
          .limited_by = is_arithmetic ? Bottleneck::arithmetic : Bottleneck::memory,
          .nominal = work.nominal != 0};
}

}  // namespace gpuharness
