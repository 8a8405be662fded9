// How far the running launch has come. A worker forwards this to its supervisor, and the command
// line shows it.
#pragma once

#include <cstdint>
#include <functional>

namespace gpuharness {

struct LaunchProgress {
  std::uint64_t done = 0;
  std::uint64_t total = 0;
  double elapsed_s = 0;  // since the launch's first report
};

// A process has one listener, or none.
void listen_to_progress(std::function<void(const LaunchProgress&)> listener);
void report_progress(const LaunchProgress& progress);

}  // namespace gpuharness
