// All the backend memory of one case: inputs, outputs, scratch and state.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/common/host_memory.hpp"
#include "harness/loader/problem.hpp"
#include "harness/report/records.hpp"
#include "harness/validate/guarded_buffer.hpp"

namespace gpuharness {

// Host copies of a problem's inputs, by buffer index. An entry without memory is no input.
using InputSet = std::vector<HostMemory>;

// Checked launches alternate between the two, so no element can equal its poison both times.
inline constexpr std::byte finite_poison{0x7b};  // 1.3e36 as float, 6.5e286 as double
inline constexpr std::byte nan_poison{0xff};

class Workspace {
 public:
  // Everything starts poisoned. Throws CaseFailure if the backend has too little memory.
  Workspace(Backend& backend, const std::vector<BufferSpec>& buffers);

  static std::size_t bytes_needed(const std::vector<BufferSpec>& buffers);

  [[nodiscard]] void* const* addresses() const { return addresses_.data(); }
  [[nodiscard]] const GuardedBuffer& storage(std::size_t buffer) const {
    return *slots_[buffer].storage;
  }
  [[nodiscard]] HostMemory host_copy(std::size_t buffer) const;
  [[nodiscard]] const MemoryUse& memory_use() const { return use_; }
  [[nodiscard]] bool has_in_place_output() const;

  void* add_scratch(std::size_t bytes);
  void* add_state(std::size_t bytes);

  // The set must outlive the workspace.
  void load_constants(const InputSet& inputs);
  void load_others(const InputSet& inputs);

  // Poisons outputs and scratch, and restores the inputs that outputs overwrite.
  void reset(std::byte poison);

  // Throws CaseFailure if a guard band or an input has changed.
  void check_intact() const;

 private:
  struct Slot {
    const GuardedBuffer* storage = nullptr;
    Allocation pristine;  // a copy of an input that an output overwrites
    std::span<const std::byte> loaded;
    std::uint64_t digest = 0;
  };

  const GuardedBuffer& add(GuardedBuffer::Layout layout);
  void load(const InputSet& inputs, bool constants);
  [[noreturn]] void report_changed_input(std::size_t buffer) const;

  Backend& backend_;
  const std::vector<BufferSpec>& buffers_;
  std::deque<GuardedBuffer> guarded_;
  std::vector<Slot> slots_;
  std::vector<void*> addresses_;
  std::vector<DeviceBytes> poisoned_;
  MemoryUse use_;
};

}  // namespace gpuharness
