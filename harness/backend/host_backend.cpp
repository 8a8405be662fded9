#include <omp.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <string>
#include <vector>

#include "gpuharness/parallel.hpp"
#include "harness/backend/backend.hpp"
#include "harness/backend/digest.hpp"
#include "harness/backend/host_limits.hpp"
#include "harness/backend/watched_fences.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/free_memory.hpp"
#include "harness/common/host_memory.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

class HostTimeline final : public Timeline {
 public:
  void begin(double /*hold_s*/) override { marks_.clear(); }

  std::size_t mark() override {
    marks_.emplace_back() = std::chrono::steady_clock::now();
    return marks_.size() - 1;
  }

  void release() noexcept override {}
  bool finish() override { return true; }

  double seconds_between(std::size_t from, std::size_t to) const override {
    return std::chrono::duration<double>{marks_.at(to) - marks_.at(from)}.count();
  }

  double clock_share() const override { return 1; }
  bool can_hold() const override { return false; }
  bool is_on_gpu() const override { return false; }
  std::unique_ptr<Tracer> open_tracer() override { throw Unsupported{"the host has no tracer"}; }
  void queue_empty_kernel() override {}

  std::function<void()> record_graph(const std::function<void()>& /*queue*/) override {
    throw Unsupported{"the host has no graphs"};
  }

 private:
  std::vector<std::chrono::steady_clock::time_point> marks_;
};

std::string processor_name() {
  std::ifstream cpuinfo{"/proc/cpuinfo"};
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) return std::string{trim(line.substr(line.find(':') + 1))};
  }
  return "CPU";
}

class HostBackend final : public Backend {
 public:
  explicit HostBackend(bool must_survive) : must_survive_{must_survive} {
    info_.name = processor_name();
    info_.processors = omp_get_max_threads();
    info_.memory_bytes =
        static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    info_.cache_bytes = static_cast<std::uint64_t>(
        std::max({sysconf(_SC_LEVEL3_CACHE_SIZE), sysconf(_SC_LEVEL2_CACHE_SIZE), 0L}));
  }

  const DeviceInfo& info() const override { return info_; }
  Limits measure_limits() override { return measure_host_limits(2 * eviction_bytes()); }

  // The memory's bandwidth is unknown, but no core loads more than a cache line a cycle, at 6 GHz.
  double theoretical_bandwidth() const override { return 64 * 6e9 * omp_get_num_procs(); }

  std::size_t free_bytes() const override { return available_host_bytes(); }

  // The system would grant any amount, and kill a process once too much of it was written.
  Allocation allocate(std::size_t bytes) override {
    if (bytes >= std::size_t{64} << 20) demand_memory("host", bytes, available_host_bytes());
    const auto owner = std::make_shared<HostMemory>(bytes);
    return {owner, owner->data()};
  }

  Allocation allocate_fenced(std::size_t& bytes) override {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    bytes = gh::ceil_div(bytes, page) * page;
    if (must_survive_) {
      Allocation all = allocate(bytes + 2 * WatchedFences::fence_bytes);
      fences_.watch(all, bytes);
      return {all, all.get() + WatchedFences::fence_bytes};
    }
    Allocation all = allocate(bytes + 2 * page);
    for (std::byte* fence : {all.get(), all.get() + page + bytes}) {
      if (mprotect(fence, page, PROT_NONE) != 0)
        throw Unsupported{"the system refused a guard page"};
    }
    return {all, all.get() + page};
  }

  void upload(std::byte* to, std::span<const std::byte> from) override { parallel_copy(to, from); }
  void read(DeviceBytes from, const Reader& reader) override { reader(0, from); }
  void copy(std::byte* to, DeviceBytes from) override { parallel_copy(to, from); }
  void fill(DeviceBytes memory, std::byte value) override { parallel_fill(memory, value); }

  std::uint64_t digest(DeviceBytes memory) override {
    const DigestedBytes bytes{memory.data(), memory.size()};
    std::uint64_t sum = bytes.terms_of_the_ends();
#pragma omp parallel for reduction(+ : sum) if (bytes.words > 65536)
    for (std::size_t i = 0; i < bytes.words; ++i) sum += bytes.term(i);
    return sum;
  }

  void queue_digest(DeviceBytes memory, std::uint64_t* sum) override { *sum += digest(memory); }

  void* stream() const override { return nullptr; }
  void synchronise() override { fences_.check(); }

  // Changes a word of every line: memset may bypass the cache.
  void evict_cache() override {
    if (eviction_.data() == nullptr) eviction_ = HostMemory{eviction_bytes()};
    auto* words = eviction_.as<std::uint64_t>();
    gh::parallel_for(eviction_.bytes().size() / 64, [&](std::size_t line) { ++words[line * 8]; });
  }

  void restore_cache_policy() override {}
  void capture(bool /*on*/) override {}
  Timeline& timeline() override { return timeline_; }

 private:
  // Twice the last-level cache, within limits that keep a sample to a few milliseconds.
  std::size_t eviction_bytes() const {
    return std::clamp<std::size_t>(2 * info_.cache_bytes, 32 << 20, 128 << 20);
  }

  bool must_survive_;
  WatchedFences fences_;
  DeviceInfo info_;
  HostTimeline timeline_;
  HostMemory eviction_;
};

}  // namespace

std::unique_ptr<Backend> open_host_backend(bool must_survive) {
  return std::make_unique<HostBackend>(must_survive);
}

}  // namespace gpuharness
