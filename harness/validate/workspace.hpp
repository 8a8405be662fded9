// All the backend memory of one case: inputs, outputs, scratch and state.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "harness/backend/backend.hpp"
#include "harness/common/host_memory.hpp"
#include "harness/loader/problem.hpp"
#include "harness/results/records.hpp"
#include "harness/validate/guarded_buffer.hpp"

namespace gpuharness {

// Host copies of a problem's inputs, by buffer index. The entries of outputs are empty.
using InputData = std::vector<HostMemory>;

// Checked launches alternate between the two, so no element can equal its poison both times.
inline constexpr std::byte finite_poison{0x7b};  // 1.3e36 as float, 6.5e286 as double
inline constexpr std::byte nan_poison{0xff};

class Workspace {
 public:
  // Inputs and state start poisoned. Throws CaseFailure if the backend has too little memory.
  Workspace(Backend& backend, const std::vector<BufferSpec>& buffers,
            Placement placement = Placement::banded);

  [[nodiscard]] void* const* addresses() const { return addresses_.data(); }
  [[nodiscard]] const GuardedBuffer& storage(std::size_t buffer) const {
    return *slots_[buffer].storage;
  }
  [[nodiscard]] HostMemory host_copy(std::size_t buffer) const;
  [[nodiscard]] const MemoryUse& memory_use() const { return use_; }
  [[nodiscard]] bool has_in_place_output() const;

  void* add_scratch(std::size_t bytes);
  void* add_state(std::size_t bytes);

  // `inputs` must stay alive until others are loaded, or until forget_loaded().
  void load_constants(const InputData& inputs);
  void load_others(const InputData& inputs);
  // After this, a changed input is still detected, but the changed elements cannot be named. On the
  // host, an input that an output overwrites is no longer restored.
  void forget_loaded();

  // Refills the guard bands of the inputs for a checked launch. `launch` counts from 0.
  void change_input_bands(std::size_t launch);

  // Moves the inputs that are not constant aside, and leaves NaN in their place, or zeros in place
  // of integers, which may be indices. Returns the function that queues their return. Throws
  // Unsupported if there is no room.
  [[nodiscard]] std::function<void()> withhold_inputs();

  // Poisons outputs and scratch, and restores the inputs that outputs overwrite.
  void reset(std::byte poison) { reset(poison, poison); }
  // Without `in_scratch`, the scratch keeps its contents.
  void reset(std::byte in_outputs, std::optional<std::byte> in_scratch);

  // Every later reset() ends by calling `hook`, unless that is empty.
  void after_reset(std::function<void()> hook) { after_reset_ = std::move(hook); }

  // The byte that the last reset() put into the outputs.
  [[nodiscard]] std::byte output_fill() const { return output_fill_; }

  // One digest for all the outputs.
  [[nodiscard]] std::uint64_t output_digest() const;
  // Queues work that adds their digests to a word in the backend's memory, and does not wait for
  // it.
  void queue_output_digest(std::uint64_t* sum) const;

  // Throws CaseFailure if a guard band or an input has changed.
  void check_intact() const;

 private:
  struct Slot {
    GuardedBuffer* storage = nullptr;
    bool is_overwritten = false;  // an input that an output overwrites
    Allocation pristine;          // a copy of it on the GPU, since an upload would be slow
    std::span<const std::byte> loaded;
    std::optional<std::uint64_t> digest;
  };

  GuardedBuffer& add(GuardedBuffer::Layout layout);
  DeviceBytes add_untyped(const char* name, std::size_t bytes);
  void load(const InputData& inputs, bool constants);
  [[noreturn]] void report_changed_input(std::size_t buffer) const;

  Backend& backend_;
  const std::vector<BufferSpec>& buffers_;
  Placement placement_;
  std::deque<GuardedBuffer> guarded_;
  std::vector<Slot> slots_;
  std::vector<void*> addresses_;
  std::vector<DeviceBytes> outputs_;  // except those in place
  std::vector<DeviceBytes> scratch_;
  MemoryUse use_;
  std::function<void()> after_reset_;
  std::byte output_fill_ = finite_poison;
};

}  // namespace gpuharness
