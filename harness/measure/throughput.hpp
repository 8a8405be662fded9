// An operation's least work over a time, and against the device's limits.
#pragma once

#include "gpuharness/abi.h"
#include "harness/results/records.hpp"

namespace gpuharness {

inline Throughput throughput_of(const gh_work& work, const Timing& timing, const Limits& limits) {
  const double seconds = timing.median_s;
  const double peak = work.flop_type == GH_F64 ? limits.f64_flops_per_s : limits.f32_flops_per_s;
  const double memory_s = work.bytes / limits.copy_bytes_per_s;
  const double arithmetic_s = work.flops / peak;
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
