// What a variant sees: Setup once, untimed, then Launch for every run.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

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

namespace detail {

template <class T, class From, class To>
using Replaced = std::conditional_t<std::is_same_v<T, From>, To, T>;

}  // namespace detail

// The type that a kernel has for T: CUDA's own for a 16-bit or 8-bit real, and otherwise T.
template <class T>
using Native = std::conditional_t<
    detail::is_one_of<T, Half, BFloat16>,
    detail::Replaced<detail::Replaced<T, Half, __half>, BFloat16, __nv_bfloat16>,
    detail::Replaced<detail::Replaced<T, E4M3, __nv_fp8_e4m3>, E5M2, __nv_fp8_e5m2>>;

template <class T>
Native<T>* native(T* address) {
  return reinterpret_cast<Native<T>*>(address);
}

template <class T>
const Native<T>* native(const T* address) {
  return reinterpret_cast<const Native<T>*>(address);
}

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

  // Moves a long launch's progress bar, from the thread that the launch was called on. The time-out
  // starts again whenever `done` has grown.
  void progress(std::uint64_t done, std::uint64_t total) const {
    abi_.progress(abi_.context, done, total);
  }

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

#ifdef GPUHARNESS_CUDA
  // State on the GPU that holds a copy of a table: anything with data() and size().
  template <class Items>
  [[nodiscard]] auto* upload(const Items& items) const {
    using T = std::remove_cvref_t<decltype(*items.data())>;
    T* const copy = state<T>(std::max<std::size_t>(items.size(), 1));
    if (items.size() == 0) return copy;  // NOLINT(readability-container-size-empty)
    check(cudaMemcpyAsync(copy, items.data(), items.size() * sizeof(T), cudaMemcpyHostToDevice,
                          stream()));
    check(cudaStreamSynchronize(stream()));
    return copy;
  }
#endif

  // The most roundings that a term of a sum passes through: see Reference::expect_sum.
  void depth(std::uint64_t roundings) const { abi_.depth(abi_.context, roundings); }

  // The problem by name, as `gpuharness list OPERATION` shows it. A buffer that holds another type
  // than T skips the case; without T, the handle tells its type.
  template <class T = void>
  [[nodiscard]] Input<T> input(const char* name) const {
    return find<T, false>(name);
  }

  template <class T = void>
  [[nodiscard]] Output<T> output(const char* name) const {
    return find<T, true>(name);
  }

  [[nodiscard]] std::int64_t integer(const char* name) const {
    return found(abi_.parameter(abi_.context, name, GH_VALUE_INTEGER)).integer;
  }

  [[nodiscard]] bool boolean(const char* name) const { return integer(name) != 0; }

  [[nodiscard]] double real(const char* name) const {
    return found(abi_.parameter(abi_.context, name, GH_VALUE_REAL)).real;
  }

  [[nodiscard]] std::string text(const char* name) const {
    return found(abi_.parameter(abi_.context, name, GH_VALUE_TEXT)).text;
  }

  [[nodiscard]] std::vector<std::uint64_t> input_shape(const char* name) const {
    return shape(name, 0);
  }

  [[nodiscard]] std::vector<std::uint64_t> output_shape(const char* name) const {
    return shape(name, GH_BUFFER_OUTPUT);
  }

 private:
  // The harness replaces this message with the cause.
  template <class T>
  static const T& found(const T* answer) {
    if (answer == nullptr) throw std::runtime_error{"the problem has nothing of that name"};
    return *answer;
  }

  std::vector<std::uint64_t> shape(const char* name, std::uint32_t flags) const {
    std::uint32_t index = 0;
    const gh_buffer& buffer = found(abi_.buffer(abi_.context, name, flags, GH_ANY_TYPE, &index));
    return {buffer.shape, buffer.shape + buffer.rank};
  }

  template <class T, bool is_output>
  Handle<T, is_output> find(const char* name) const {
    gh_type type = GH_ANY_TYPE;
    if constexpr (!std::is_void_v<T>) type = type_of<T>();
    std::uint32_t index = 0;
    const gh_buffer& buffer =
        found(abi_.buffer(abi_.context, name, is_output ? GH_BUFFER_OUTPUT : 0, type, &index));
    std::size_t count = 1;
    for (const auto extent : std::span{buffer.shape, buffer.rank}) count *= extent;
    return {index, buffer.type, count};
  }

  static void* granted(void* memory) {
    if (memory == nullptr) throw std::runtime_error{"no memory is left for scratch or state"};
    return memory;
  }

  const gh_setup& abi_;
};

}  // namespace gh
