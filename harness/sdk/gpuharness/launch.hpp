// What a variant sees: Setup once, untimed, then Launch for every run.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>

#include "gpuharness/abi.h"
#include "gpuharness/buffer.hpp"
#include "gpuharness/cuda.hpp"

namespace gh {
namespace detail {

// Addresses in the backend's memory, and the stream. Both stay the same for a whole case.
class Addresses {
 public:
  Addresses(void* const* buffers, void* stream) : buffers_{buffers}, stream_{stream} {}

  template <class T>
  const T* operator[](Input<T> input) const {
    return static_cast<const T*>(buffers_[input.index]);
  }

  template <class T>
  T* operator[](Output<T> output) const {
    return static_cast<T*>(buffers_[output.index]);
  }

#ifdef GPUHARNESS_CUDA
  [[nodiscard]] cudaStream_t stream() const { return static_cast<cudaStream_t>(stream_); }
#endif

 private:
  void* const* buffers_;
  [[maybe_unused]] void* stream_;
};

}  // namespace detail

// While it lives, work belongs to a named stage: an NVTX range, and a time in the report.
class [[nodiscard]] Stage {
 public:
  Stage(const gh_launch& abi, const char* name) : abi_{abi} {
    abi_.begin_stage(abi_.context, name);
  }
  ~Stage() { abi_.end_stage(abi_.context); }
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

 private:
  const gh_launch& abi_;
};

class Launch : public detail::Addresses {
 public:
  explicit Launch(const gh_launch& abi) : Addresses{abi.buffers, abi.stream}, abi_{abi} {}

  Stage stage(const char* name) const { return {abi_, name}; }

 private:
  const gh_launch& abi_;
};

// What a set-up returns. Whatever it captures is destroyed when the case ends.
using Launcher = std::function<void(Launch&)>;

class Setup : public detail::Addresses {
 public:
  explicit Setup(const gh_setup& abi) : Addresses{abi.buffers, abi.stream}, abi_{abi} {}

  [[nodiscard]] std::int64_t knob(const char* name) const { return abi_.knob(abi_.context, name); }

  // A host copy of an input that the operation declares constant.
  template <class T>
  [[nodiscard]] std::span<const T> constant(Input<T> input) const {
    const void* data = abi_.constants[input.index];
    if (data == nullptr) throw std::logic_error{"a set-up may read only constant inputs"};
    return {static_cast<const T*>(data), input.count};
  }

  // Poisoned before each checked launch.
  template <class T>
  [[nodiscard]] T* scratch(std::size_t count) const {
    return static_cast<T*>(granted(abi_.scratch(abi_.context, count * sizeof(T))));
  }

  // Kept from launch to launch. The set-up must initialise it.
  template <class T>
  [[nodiscard]] T* state(std::size_t count) const {
    return static_cast<T*>(granted(abi_.state(abi_.context, count * sizeof(T))));
  }

  // The most roundings that a term of a sum passes through: see Reference::expect_sum.
  void depth(std::uint64_t roundings) const { abi_.depth(abi_.context, roundings); }

 private:
  static void* granted(void* memory) {
    if (memory == nullptr) throw std::runtime_error{"no memory is left for scratch or state"};
    return memory;
  }

  const gh_setup& abi_;
};

}  // namespace gh
