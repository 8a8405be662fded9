// Large host arrays.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace gpuharness {

// Zeroed, page-aligned memory. A page takes no physical memory until it is written.
class HostMemory {
 public:
  HostMemory() = default;
  // Throws CaseFailure if the allocation fails.
  explicit HostMemory(std::size_t bytes);

  [[nodiscard]] std::byte* data() const { return pages_.get(); }
  [[nodiscard]] std::span<std::byte> bytes() const { return {data(), size_}; }

  template <class T>
  [[nodiscard]] T* as() const {
    return reinterpret_cast<T*>(data());
  }

  // Makes the memory read-only, so that a host variant's stray write faults instead of changing the
  // verdict.
  void seal() const;

 private:
  struct Unmap {
    std::size_t length;
    void operator()(std::byte* pages) const;
  };

  std::unique_ptr<std::byte, Unmap> pages_;
  std::size_t size_ = 0;
};

// memcpy and memset on all cores.
void parallel_copy(std::byte* to, std::span<const std::byte> from);
void parallel_fill(std::span<std::byte> memory, std::byte value);

}  // namespace gpuharness
