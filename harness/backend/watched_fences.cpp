#include "harness/backend/watched_fences.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>

#include "harness/common/errors.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t smallest_page_bytes = 4096;

// Also gives the pages back, so that they count as untouched again.
bool was_touched(std::byte* fence) {
  std::array<unsigned char, WatchedFences::fence_bytes / smallest_page_bytes> resident{};
  mincore(fence, WatchedFences::fence_bytes, resident.data());
  madvise(fence, WatchedFences::fence_bytes, MADV_DONTNEED);
  return std::ranges::any_of(resident, [](unsigned char page) { return (page & 1U) != 0; });
}

}  // namespace

void WatchedFences::watch(const Allocation& all, std::size_t bytes) {
  // A huge page of the buffer must not reach into a fence.
  madvise(all.get(), bytes + 2 * fence_bytes, MADV_NOHUGEPAGE);
  for (std::byte* fence : {all.get(), all.get() + fence_bytes + bytes}) {
    *static_cast<volatile std::byte*>(fence) = std::byte{1};
    const bool sees_a_touch = was_touched(fence);
    if (!sees_a_touch || was_touched(fence))
      throw Unsupported{"the system does not tell which pages are touched; use a .py plugin"};
  }
  watched_.push_back({all, bytes});
}

void WatchedFences::check() {
  std::erase_if(watched_, [](const Watched& memory) { return memory.all.expired(); });
  const char* side = nullptr;
  for (const auto& [memory, bytes] : watched_) {
    const Allocation all = memory.lock();
    if (was_touched(all.get())) side = "before the start";
    if (was_touched(all.get() + fence_bytes + bytes)) side = "past the end";
  }
  if (side != nullptr)
    throw CaseFailure{fmt::format("a read or write strayed {} of its buffers", side)};
}

}  // namespace gpuharness
