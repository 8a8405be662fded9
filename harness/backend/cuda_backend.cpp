#include <cuda_profiler_api.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <limits>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/backend/cuda_fences.hpp"
#include "harness/backend/cuda_kernels.hpp"
#include "harness/backend/cuda_limits.hpp"
#include "harness/backend/cuda_resources.hpp"
#include "harness/backend/cuda_timeline.hpp"
#include "harness/backend/gpu_uuid.hpp"
#include "harness/backend/nvml.hpp"
#include "harness/common/host_memory.hpp"

namespace gpuharness {
namespace {

using cuda::check;

constexpr std::size_t staging_bytes = std::size_t{32} << 20;

int attribute(cudaDeviceAttr which, int index) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, index));
  return value;
}

DeviceInfo describe_and_select(int index) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, index));
  DeviceInfo info;
  info.backend = BackendKind::cuda;
  info.index = index;
  info.name = properties.name;
  info.processors = properties.multiProcessorCount;
  info.memory_bytes = properties.totalGlobalMem;
  info.cache_bytes = static_cast<std::uint64_t>(properties.l2CacheSize);
  info.compute_capability = fmt::format("{}.{}", properties.major, properties.minor);
  info.cuda_runtime = fmt::format("{}.{}", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);

  std::array<char, 32> pci_bus_id{};
  check(cudaDeviceGetPCIBusId(pci_bus_id.data(), pci_bus_id.size(), index));
  info.pci_bus_id = pci_bus_id.data();
  info.uuid = spell_gpu_uuid(properties.uuid.bytes);
  cuda::add_nvml_facts(pci_bus_id.data(), info);
  check(cudaSetDevice(index));
  return info;
}

Allocation allocate_on_gpu(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t result = cudaMalloc(&memory, bytes);
  if (result == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    throw CaseFailure{fmt::format("out of GPU memory: {} bytes were refused", bytes)};
  }
  check(result);
  return {static_cast<std::byte*>(memory), cuda::Destroy<cudaFree>{}};
}

// The part of the L2 that this process has set aside for lines that persist.
std::size_t persisting_bytes() {
  std::size_t bytes = 0;
  if (cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize) != cudaSuccess) cudaGetLastError();
  return bytes;
}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int index) : info_{describe_and_select(index)} {
    info_.clocks = Clocks{timeline_.clock_hz(), 1e3 * attribute(cudaDevAttrClockRate, index),
                          1e3 * attribute(cudaDevAttrMemoryClockRate, index)};
    fill({eviction_.get(), eviction_bytes_}, std::byte{0});
    if (!timeline_.can_hold()) return;
    queue_competitor();  // loading a kernel may wait for the GPU, so it must not happen in a hold
    synchronise();
  }

  const DeviceInfo& info() const override { return info_; }

  Limits measure_limits() override { return cuda::measure_gpu_limits(*this); }

  // Two transfers a cycle. An integrated GPU reports a wrong memory clock.
  double theoretical_bandwidth() const override {
    const double bytes_per_s = 2e3 * attribute(cudaDevAttrMemoryClockRate, info_.index) *
                               attribute(cudaDevAttrGlobalMemoryBusWidth, info_.index) / 8;
    const bool is_known = bytes_per_s > 0 && attribute(cudaDevAttrIntegrated, info_.index) == 0;
    return is_known ? bytes_per_s : std::numeric_limits<double>::infinity();
  }

  std::size_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
  }

  Allocation allocate(std::size_t bytes) override { return allocate_on_gpu(bytes); }

  Allocation allocate_fenced(std::size_t& bytes) override {
    return cuda::allocate_fenced(info_.index, bytes);
  }

  // Two staging buffers take turns, so that the host's work overlaps the transfers.
  void upload(std::byte* to, std::span<const std::byte> from) override {
    for (std::size_t offset = 0; offset < from.size(); offset += staging_bytes) {
      const Staging& staging = staging_for(offset);
      const auto part = from.subspan(offset, std::min(staging_bytes, from.size() - offset));
      check(cudaEventSynchronize(staging.done.get()));
      parallel_copy(staging.memory.get(), part);
      transfer(to + offset, staging.memory.get(), part.size(), staging);
    }
  }

  void read(DeviceBytes from, const Reader& reader) override {
    const auto length_at = [&](std::size_t offset) {
      return std::min(staging_bytes, from.size() - offset);
    };
    const auto fetch = [&](std::size_t offset) {
      if (offset >= from.size()) return;
      const Staging& staging = staging_for(offset);
      transfer(staging.memory.get(), from.data() + offset, length_at(offset), staging);
    };
    fetch(0);
    for (std::size_t offset = 0; offset < from.size(); offset += staging_bytes) {
      fetch(offset + staging_bytes);
      const Staging& staging = staging_for(offset);
      check(cudaEventSynchronize(staging.done.get()));
      reader(offset, {staging.memory.get(), length_at(offset)});
    }
  }

  void copy(std::byte* to, DeviceBytes from) override {
    check(cudaMemcpyAsync(to, from.data(), from.size(), cudaMemcpyDeviceToDevice, stream_.get()));
  }

  void fill(DeviceBytes memory, std::byte value) override {
    check(
        cudaMemsetAsync(memory.data(), std::to_integer<int>(value), memory.size(), stream_.get()));
  }

  std::uint64_t digest(DeviceBytes memory) override {
    std::uint64_t sum = 0;
    fill({digest_sum_.get(), sizeof sum}, std::byte{0});
    queue_digest(memory, reinterpret_cast<std::uint64_t*>(digest_sum_.get()));
    check(cudaMemcpy(&sum, digest_sum_.get(), sizeof sum, cudaMemcpyDeviceToHost));
    return sum;
  }

  void queue_digest(DeviceBytes memory, std::uint64_t* sum) override {
    cuda::queue_digest(memory.data(), memory.size(), sum, stream_.get());
    check(cudaGetLastError());
  }

  void* stream() const override { return stream_.get(); }
  void synchronise() override { check(cudaDeviceSynchronize()); }

  // This error is sticky: every later call in the process returns it.
  bool has_illegal_address_fault() override {
    return cudaDeviceSynchronize() == cudaErrorIllegalAddress;
  }

  // Work on the default stream waits for the held stream, and the idle witness stream waits for it.
  bool is_default_stream_waiting() override {
    check(cudaEventRecord(signal_.get(), witness_.get()));
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds{5};
    while (cudaEventQuery(signal_.get()) == cudaErrorNotReady) {
      if (std::chrono::steady_clock::now() > deadline) return true;
    }
    return false;
  }

  void queue_competitor() override {
    check(cudaEventRecord(signal_.get(), stream_.get()));
    check(cudaStreamWaitEvent(beside_.get(), signal_.get()));
    cuda::queue_competitor(reinterpret_cast<const std::uint32_t*>(eviction_.get()),
                           info_.processors, beside_.get());
    timeline_.queue_pause();  // so that its blocks are there first
    check(cudaGetLastError());
  }

  Footprint footprint() override {
    Footprint found{static_cast<std::int64_t>(info_.memory_bytes - free_bytes()), {}};
    if (attribute(cudaDevAttrMemoryPoolsSupported, info_.index) != 0) {
      cudaMemPool_t pool = nullptr;
      std::uint64_t from_pool = 0;
      check(cudaDeviceGetMemPool(&pool, info_.index));
      check(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &from_pool));
      found.used_bytes += static_cast<std::int64_t>(from_pool);
    }
    for (std::size_t bytes = 256; bytes <= std::size_t{1} << 20; bytes *= 8)
      found.next_addresses.push_back(reinterpret_cast<std::uintptr_t>(allocate(bytes).get()));
    return found;
  }

  // Reading leaves the L2 full of clean lines, so the next kernel does not pay to write any back.
  void evict_cache() override {
    if (persisting_bytes() != 0) check(cudaCtxResetPersistingL2Cache());
    cuda::queue_read(eviction_.get(), eviction_bytes_, stream_.get());
    check(cudaGetLastError());
  }

  void restore_cache_policy() override {
    if (attribute(cudaDevAttrMaxPersistingL2CacheSize, info_.index) == 0) return;
    const cudaStreamAttrValue no_window{};
    check(cudaStreamSetAttribute(stream_.get(), cudaStreamAttributeAccessPolicyWindow, &no_window));
    check(cudaCtxResetPersistingL2Cache());
    if (persisting_bytes() == first_persisting_bytes_) return;
    check(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, first_persisting_bytes_));
  }

  void capture(bool on) override { check(on ? cudaProfilerStart() : cudaProfilerStop()); }
  Timeline& timeline() override { return timeline_; }

 private:
  struct Staging {
    cuda::Pinned<std::byte> memory = cuda::make_pinned<std::byte>(staging_bytes);
    cuda::Event done = cuda::make_event();
  };

  const Staging& staging_for(std::size_t offset) const {
    return staging_.at(offset / staging_bytes % 2);
  }

  void transfer(std::byte* to, const std::byte* from, std::size_t bytes, const Staging& staging) {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_.get()));
    check(cudaEventRecord(staging.done.get(), stream_.get()));
  }

  DeviceInfo info_;
  cuda::Stream stream_ = cuda::make_stream();
  cuda::Stream witness_ = cuda::make_stream();
  cuda::Stream beside_ = cuda::make_stream(cudaStreamNonBlocking);
  cuda::Event signal_ = cuda::make_event();
  cuda::EventTimeline timeline_{stream_.get()};
  std::size_t first_persisting_bytes_ = persisting_bytes();
  std::array<Staging, 2> staging_;
  std::size_t eviction_bytes_ = std::max<std::size_t>(2 * info_.cache_bytes, 1 << 20);
  Allocation eviction_ = allocate_on_gpu(eviction_bytes_);
  Allocation digest_sum_ = allocate_on_gpu(sizeof(std::uint64_t));
};

}  // namespace

int count_gpus() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw NoDevice{"no usable GPU: the NVIDIA driver is not installed"};
  int count = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  if (result == cudaErrorInsufficientDriver) {
    throw NoDevice{fmt::format(
        "no usable GPU: the NVIDIA driver is for CUDA {}.{}, too old for this build's CUDA {}.{}",
        driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10)};
  }
  if (result != cudaSuccess)
    throw NoDevice{fmt::format("no usable GPU: {}", cudaGetErrorString(result))};
  return count;
}

std::unique_ptr<Backend> open_cuda_backend(int index) {
  if (const int count = count_gpus(); index >= count) {
    throw NoDevice{fmt::format("the GPUs that CUDA sees are numbered 0 to {}", count - 1)};
  }
  try {
    return std::make_unique<CudaBackend>(index);
  } catch (const std::runtime_error& error) {
    throw NoDevice{fmt::format("no usable GPU: GPU {} gave {}", index, error.what())};
  }
}

}  // namespace gpuharness
