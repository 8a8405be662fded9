// Which times may be compared: those that were taken by the same method.
#pragma once

#include <optional>

#include "harness/results/records.hpp"

namespace gpuharness {

// Empty stands for the method of GPU times that name none: events, after a flush that writes.
using MethodUsed = std::optional<TimingMethod>;

// The host has only ever had one method.
inline MethodUsed method_used(const CaseResult& result) {
  if (result.backend == BackendKind::host) return TimingMethod::clock;
  return result.timing ? result.timing->method : std::nullopt;
}

// Completes "timed with ...".
inline const char* describe_method(MethodUsed method) {
  if (!method) return "events after a writing flush";
  if (method == TimingMethod::clock) return "the host's clock";
  return method == TimingMethod::cupti ? "CUPTI" : "events";
}

// By how much two processes may differ on one kernel, though the samples of neither show it. Each
// figure is about twice the largest such offset on an H100.
inline double process_floor_s(MethodUsed method) {
  return method == TimingMethod::cupti ? 0.15e-6 : 0.5e-6;
}

}  // namespace gpuharness
