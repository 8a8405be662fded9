// CUDA events behind a blocking kernel.
#pragma once

#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/backend/cuda_kernels.hpp"
#include "harness/backend/cuda_resources.hpp"
#include "harness/backend/cuda_tracer.hpp"

namespace gpuharness::cuda {

class EventTimeline final : public Timeline {
 public:
  explicit EventTimeline(cudaStream_t stream);

  void begin(double hold_s) override;
  std::size_t mark() override;
  void release() noexcept override;
  bool finish() override;
  double seconds_between(std::size_t from, std::size_t to) const override;
  double clock_share() const override;
  bool can_hold() const override { return can_hold_; }
  bool is_on_gpu() const override { return true; }
  std::unique_ptr<Tracer> open_tracer() override { return open_cupti_tracer(); }
  void queue_empty_kernel() override { cuda::queue_empty_kernel(stream_); }
  std::function<void()> record_graph(const std::function<void()>& queue) override;

  // Keeps the stream busy for about 16 µs.
  void queue_pause() const { queue_clock_probe(signals(), stream_); }
  [[nodiscard]] double clock_hz() const { return signals()->clock_hz; }

 private:
  [[nodiscard]] volatile TimerSignals* signals() const { return signals_.get(); }
  void hold_for(double timeout_s);

  cudaStream_t stream_;
  Pinned<TimerSignals> signals_ = make_pinned<TimerSignals>();
  std::vector<Event> events_;
  std::size_t marks_ = 0;
  double fastest_clock_hz_ = 0;
  bool can_hold_ = false;
};

}  // namespace gpuharness::cuda
