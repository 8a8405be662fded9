#include "harness/backend/cuda_timeline.hpp"

#include <algorithm>

#include "harness/common/profiler.hpp"

namespace gpuharness::cuda {
namespace {

constexpr double trial_hold_s = 0.25;

}  // namespace

// A trial hold shows whether launches are synchronous: if they are, it can only end by giving up.
EventTimeline::EventTimeline(cudaStream_t stream) : stream_{stream} {
  // Loading a kernel may wait for the GPU, so each is launched once before the first hold.
  queue_clock_probe(signals(), stream_);
  cuda::queue_empty_kernel(stream_);
  const auto tool = attached_profiler();
  const bool may_hold = !tool || *tool == Profiler::nsys;  // the others wait for chosen kernels
  if (may_hold) hold_for(trial_hold_s);
  can_hold_ = finish() && may_hold;
}

void EventTimeline::hold_for(double timeout_s) {
  signals()->released = 0;
  signals()->gave_up = 0;
  queue_hold(signals(), timeout_s, stream_);
  check(cudaGetLastError());
}

void EventTimeline::begin(double hold_s) {
  marks_ = 0;
  signals()->gave_up = 0;
  if (hold_s > 0 && can_hold_) {
    hold_for(hold_s);
  } else {
    // Otherwise earlier work would hide a part of the launch's delay.
    check(cudaStreamSynchronize(stream_));
  }
}

std::size_t EventTimeline::mark() {
  if (marks_ == events_.size()) events_.push_back(make_event());
  check(cudaEventRecord(events_[marks_].get(), stream_));
  return marks_++;
}

void EventTimeline::release() noexcept { signals()->released = 1; }

bool EventTimeline::finish() {
  release();
  queue_clock_probe(signals(), stream_);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
  fastest_clock_hz_ = std::max(fastest_clock_hz_, clock_hz());
  return signals()->gave_up == 0;
}

double EventTimeline::seconds_between(std::size_t from, std::size_t to) const {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, events_.at(from).get(), events_.at(to).get()));
  return 1e-3 * milliseconds;
}

std::function<void()> EventTimeline::record_graph(const std::function<void()>& queue) {
  cudaGraph_t recorded = nullptr;
  cudaGraphExec_t made = nullptr;
  check(cudaStreamBeginCapture(stream_, cudaStreamCaptureModeRelaxed));
  try {
    queue();
    check(cudaStreamEndCapture(stream_, &recorded));
    const std::unique_ptr<CUgraph_st, Destroy<cudaGraphDestroy>> owner{recorded};
    check(cudaGraphInstantiate(&made, recorded));
  } catch (const std::runtime_error& error) {
    cudaStreamEndCapture(stream_, &recorded);
    cudaGetLastError();
    throw Unsupported{error.what()};
  }
  const std::shared_ptr<CUgraphExec_st> graph{made, Destroy<cudaGraphExecDestroy>{}};
  check(cudaGraphUpload(made, stream_));
  return [graph, stream = stream_] { check(cudaGraphLaunch(graph.get(), stream)); };
}

double EventTimeline::clock_share() const { return clock_hz() / fastest_clock_hz_; }

}  // namespace gpuharness::cuda
