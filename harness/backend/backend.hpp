// The host and a GPU behind one interface: memory, a stream, a timer and measured limits.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "harness/backend/tracer.hpp"
#include "harness/common/device.hpp"

namespace gpuharness {

// Memory of a backend. Only the backend and its variants may follow these pointers.
using DeviceBytes = std::span<std::byte>;
using Allocation = std::shared_ptr<std::byte>;

// Long enough for any launch that does not wait for the GPU.
inline constexpr double longest_hold_s = 2;

// Records moments on the backend's stream.
class Timeline {
 public:
  virtual ~Timeline() = default;

  // Forgets earlier marks, and holds the stream: nothing queued from now on starts before
  // release(), so that the host's launch delays stay out of the times. The hold gives up after
  // `hold_s`, and with zero there is none.
  virtual void begin(double hold_s) = 0;
  virtual std::size_t mark() = 0;
  virtual void release() noexcept = 0;

  // Releases and waits. False if the hold had to give up, because the host was waiting for it.
  [[nodiscard]] virtual bool finish() = 0;

  // These are valid after finish().
  [[nodiscard]] virtual double seconds_between(std::size_t from, std::size_t to) const = 0;
  // The processor's clock as a share of the fastest seen; 1 where it is unknown.
  [[nodiscard]] virtual double clock_share() const = 0;

  // False on the host, and where launches are synchronous, as under a profiler.
  [[nodiscard]] virtual bool can_hold() const = 0;
  // Whether the marks are CUDA events. Otherwise they are readings of the host's clock.
  [[nodiscard]] virtual bool is_on_gpu() const = 0;
  // Throws Unsupported, with the reason, where the work cannot be traced.
  [[nodiscard]] virtual std::unique_ptr<Tracer> open_tracer() = 0;
  // Queues a kernel that does nothing. Its time is the fixed cost of a timing method.
  virtual void queue_empty_kernel() = 0;

  // Records what `queue` queues as a CUDA graph, and returns the function that launches it. Throws
  // Unsupported if the work cannot be recorded, and the process should then run nothing else.
  [[nodiscard]] virtual std::function<void()> record_graph(const std::function<void()>& queue) = 0;
};

// Begins a timeline, and releases the held stream however the scope is left.
class [[nodiscard]] TimedRegion {
 public:
  TimedRegion(Timeline& timeline, double hold_s) : timeline_{timeline} { timeline_.begin(hold_s); }
  ~TimedRegion() { timeline_.release(); }
  TimedRegion(const TimedRegion&) = delete;
  TimedRegion& operator=(const TimedRegion&) = delete;

 private:
  Timeline& timeline_;
};

// What a process has allocated on a GPU, as far as the driver lets it be seen.
struct Footprint {
  std::int64_t used_bytes = 0;  // of the whole GPU, in steps of about 2 MiB
  // Where allocations of several small sizes would lie. They move when such memory is leaked.
  std::vector<std::uintptr_t> next_addresses;

  bool operator==(const Footprint&) const = default;
};

// Calls take effect in order. Any of them may throw DeviceFault.
class Backend {
 public:
  // Receives a chunk of memory on the host, and its offset in bytes.
  using Reader = std::function<void(std::size_t offset, std::span<const std::byte> data)>;

  virtual ~Backend() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual Limits measure_limits() = 0;
  // In bytes a second. No transfer from or to the memory can be faster.
  [[nodiscard]] virtual double theoretical_bandwidth() const = 0;

  [[nodiscard]] virtual std::size_t free_bytes() const = 0;
  // Aligned to 256 bytes. Throws CaseFailure if too little memory is free.
  [[nodiscard]] virtual Allocation allocate(std::size_t bytes) = 0;
  // Whole pages, with an unmapped page on each side. `bytes` becomes their size. Throws
  // Unsupported if the driver cannot map them.
  [[nodiscard]] virtual Allocation allocate_fenced(std::size_t& bytes) = 0;

  virtual void upload(std::byte* to, std::span<const std::byte> from) = 0;
  // The chunks come in order, and no element is split between two.
  virtual void read(DeviceBytes from, const Reader& reader) = 0;
  virtual void copy(std::byte* to, DeviceBytes from) = 0;
  virtual void fill(DeviceBytes memory, std::byte value) = 0;
  // See digest.hpp.
  [[nodiscard]] virtual std::uint64_t digest(DeviceBytes memory) = 0;
  // Adds the digest to a word in the backend's memory, without waiting for it.
  virtual void queue_digest(DeviceBytes memory, std::uint64_t* sum) = 0;

  [[nodiscard]] virtual void* stream() const = 0;
  // Waits for all work, on every stream.
  virtual void synchronise() = 0;
  // After a DeviceFault: whether a kernel touched memory that is not mapped.
  [[nodiscard]] virtual bool has_illegal_address_fault() { return false; }
  // While the stream is held: whether work that was queued on CUDA's default stream seems to wait.
  [[nodiscard]] virtual bool is_default_stream_waiting() { return false; }
  // Starts a short kernel beside the stream's next work, to disturb the order of its warps.
  virtual void queue_competitor() {}
  [[nodiscard]] virtual Footprint footprint() { return {}; }
  // Fills the last-level cache with other data.
  virtual void evict_cache() = 0;
  // Undoes what a variant may have done to keep its data in the cache.
  virtual void restore_cache_policy() = 0;
  // Tells a profiler to start or stop recording.
  virtual void capture(bool on) = 0;
  [[nodiscard]] virtual Timeline& timeline() = 0;
};

// With `must_survive`, touching a guard page does not end the process: synchronise() then throws
// CaseFailure.
std::unique_ptr<Backend> open_host_backend(bool must_survive = false);

// These throw NoDevice, with the reason, where there is no usable GPU.
int count_gpus();
std::unique_ptr<Backend> open_cuda_backend(int index);

}  // namespace gpuharness
