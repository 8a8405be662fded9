#include "harness/common/progress.hpp"

#include <utility>

namespace gpuharness {
namespace {

std::function<void(const LaunchProgress&)> progress_listener;

}  // namespace

void listen_to_progress(std::function<void(const LaunchProgress&)> listener) {
  progress_listener = std::move(listener);
}

void report_progress(const LaunchProgress& progress) {
  if (progress_listener) progress_listener(progress);
}

}  // namespace gpuharness
