#include "harness/backend/cuda_limits.hpp"

#include <algorithm>
#include <vector>

#include "harness/backend/cuda_kernels.hpp"
#include "harness/backend/cuda_resources.hpp"
#include "harness/stats/statistics.hpp"

namespace gpuharness::cuda {
namespace {

constexpr std::size_t longest_copy_bytes = std::size_t{1} << 30;
constexpr int limit_runs = 15;

// The median time between two events around what `queue` queues, with a cold cache.
double median_seconds(Backend& gpu, const std::function<void()>& queue) {
  Timeline& timeline = gpu.timeline();
  queue();  // loads the kernel, which must not happen in a hold
  std::vector<double> times;
  for (int run = 0; run < limit_runs; ++run) {
    gpu.evict_cache();
    const TimedRegion region{timeline, longest_hold_s};
    const std::size_t start = timeline.mark();
    queue();
    const std::size_t end = timeline.mark();
    std::ignore = timeline.finish();
    times.push_back(timeline.seconds_between(start, end));
  }
  return median(times);
}

// `queue` returns the number of operations that it has queued.
double operations_per_second(Backend& gpu, const std::function<double()>& queue) {
  double operations = 0;
  const double seconds = median_seconds(gpu, [&] { operations = queue(); });
  return operations / seconds;
}

// A copy ends before its last writes have left the cache, so it takes (bytes - cached) / bandwidth.
// A long copy and a short one give both unknowns.
void measure_memory(Backend& gpu, Limits& limits) {
  auto* const stream = static_cast<cudaStream_t>(gpu.stream());
  const std::size_t cache_bytes = gpu.info().cache_bytes;
  const std::size_t long_bytes = std::min(longest_copy_bytes, gpu.free_bytes() / 4) / 256 * 256;
  const std::size_t short_bytes = std::min(cache_bytes, long_bytes / 4) / 256 * 256;
  const Allocation from = gpu.allocate(long_bytes);
  const Allocation to = gpu.allocate(long_bytes);
  queue_noise(reinterpret_cast<std::uint64_t*>(from.get()), long_bytes / 8, stream);

  const double fixed_s = median_seconds(gpu, [&] { queue_empty_kernel(stream); });
  const double long_s =
      median_seconds(gpu, [&] { gpu.copy(to.get(), {from.get(), long_bytes}); }) - fixed_s;
  const double short_s =
      median_seconds(gpu, [&] { queue_copy(to.get(), from.get(), short_bytes, stream); }) - fixed_s;
  const double long_traffic = 2 * static_cast<double>(long_bytes);
  const double short_traffic = 2 * static_cast<double>(short_bytes);
  const double cached = (short_traffic * long_s - long_traffic * short_s) / (long_s - short_s);
  limits.cached_write_bytes = std::clamp(cached, 0.0, static_cast<double>(short_bytes));
  limits.copy_bytes_per_s = (long_traffic - limits.cached_write_bytes) / long_s;
}

// On the data-centre GPUs since Hopper, mma.sync cannot keep the tensor cores busy: only
// instructions that are particular to one architecture can. This is their rate by design, in
// half-precision operations for each multiprocessor and cycle. It is zero for other GPUs.
double designed_f16_rate(const DeviceInfo& gpu) {
  const std::string capability = gpu.compute_capability.value_or("");
  if (capability.starts_with("9.")) return 4096;
  return capability.starts_with("10.") || capability.starts_with("11.") ? 8192 : 0;
}

void measure_arithmetic(Backend& gpu, Limits& limits) {
  auto* const stream = static_cast<cudaStream_t>(gpu.stream());
  const DeviceInfo& info = gpu.info();
  const Allocation sink = gpu.allocate(sizeof(double));
  auto* const float_sink = reinterpret_cast<float*>(sink.get());
  const auto multiply_adds = [&](auto* into) {
    return operations_per_second(
        gpu, [&] { return queue_multiply_adds(into, info.processors, stream); });
  };
  limits.f32_flops_per_s = multiply_adds(float_sink);
  limits.f64_flops_per_s = multiply_adds(reinterpret_cast<double*>(sink.get()));

  const double designed =
      designed_f16_rate(info) * info.processors * info.clocks.value_or(Clocks{}).sm_max_hz;
  const auto tensor_peak = [&](TensorFormat format, double times_f16) -> std::optional<double> {
    if (designed > 0) return times_f16 * designed;
    const double measured = operations_per_second(
        gpu, [&] { return queue_tensor_products(format, float_sink, info.processors, stream); });
    return measured > 0 ? std::optional{measured} : std::nullopt;
  };
  limits.tensor_tf32_flops_per_s = tensor_peak(TensorFormat::tf32, 0.5);
  limits.tensor_f16_flops_per_s = tensor_peak(TensorFormat::f16, 1);
  limits.tensor_fp8_flops_per_s = tensor_peak(TensorFormat::fp8, 2);
}

}  // namespace

Limits measure_gpu_limits(Backend& gpu) {
  Limits limits;
  measure_memory(gpu, limits);
  measure_arithmetic(gpu, limits);
  return limits;
}

}  // namespace gpuharness::cuda
