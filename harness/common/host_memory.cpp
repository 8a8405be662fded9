#include "harness/common/host_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <limits>
#include <string>

#include "gpuharness/parallel.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t grain = std::size_t{1} << 20;

}  // namespace

HostMemory::HostMemory(std::size_t bytes) : size_{bytes} {
  const std::size_t length = std::max<std::size_t>(bytes, 1);
  void* pages = mmap(nullptr, length, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) {
    throw CaseFailure{fmt::format("out of host memory: {} bytes were refused", bytes)};
  }
  if (length >= 4 * grain) madvise(pages, length, MADV_HUGEPAGE);
  pages_ = {static_cast<std::byte*>(pages), Unmap{length}};
}

void HostMemory::seal() const {
  if (pages_) mprotect(data(), pages_.get_deleter().length, PROT_READ);
}

void HostMemory::Unmap::operator()(std::byte* pages) const { munmap(pages, length); }

std::size_t available_host_bytes() {
  std::size_t available = std::numeric_limits<std::size_t>::max();
  std::ifstream meminfo{"/proc/meminfo"};
  for (std::string word; meminfo >> word;) {
    if (std::size_t kib = 0; word == "MemAvailable:" && meminfo >> kib) available = kib * 1024;
  }
  if (std::size_t limit = 0; std::ifstream{"/sys/fs/cgroup/memory.max"} >> limit) {
    available = std::min(available, limit);
  }
  return available;
}

void demand_memory(const char* where, std::size_t needed, std::size_t free) {
  if (needed <= free) return;
  throw CaseFailure{fmt::format("too large: it needs {} bytes ({}) of {} memory, and {} are free",
                                needed, format_bytes(static_cast<double>(needed)), where,
                                format_bytes(static_cast<double>(free)))};
}

void parallel_copy(std::byte* to, std::span<const std::byte> from) {
  gh::parallel_ranges(from.size(), grain, [&](std::size_t begin, std::size_t end) {
    std::memcpy(to + begin, from.data() + begin, end - begin);
  });
}

void parallel_fill(std::span<std::byte> memory, std::byte value) {
  gh::parallel_ranges(memory.size(), grain, [&](std::size_t begin, std::size_t end) {
    std::memset(memory.data() + begin, std::to_integer<int>(value), end - begin);
  });
}

}  // namespace gpuharness
