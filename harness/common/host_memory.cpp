#include "harness/common/host_memory.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include "gpuharness/parallel.hpp"
#include "harness/common/errors.hpp"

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
