// The GPU's own record of when each kernel, copy and memset started and ended.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gpuharness {

// CUDA calls are numbered in the order in which the process makes them, on whatever thread.
using CallNumber = std::uint64_t;

// A kernel, copy or memset, on any stream.
struct Activity {
  CallNumber call;  // the call that queued it. All the nodes of a graph share one
  std::uint64_t start_ns;
  std::uint64_t end_ns;
};

// A call that queues work for which there are no records, such as a host function.
struct UntracedCall {
  CallNumber call;
  std::string function;
};

struct Trace {
  std::vector<Activity> activities;  // in the order of their calls
  std::vector<UntracedCall> untraced_calls;
  bool is_complete = true;  // false if records were dropped, or lack their times
};

// Only one can exist in a process. Other tools may trace the process once it has been destroyed.
class Tracer {
 public:
  virtual ~Tracer() = default;

  // Recording is off at first. It slows CUDA calls down on the host.
  virtual void set_recording(bool on) = 0;
  // While recording: a number above those of all earlier calls, and below those of all later ones.
  [[nodiscard]] virtual CallNumber mark() = 0;
  // What has been recorded since the last time. The GPU must be idle.
  [[nodiscard]] virtual Trace collect() = 0;
};

}  // namespace gpuharness
