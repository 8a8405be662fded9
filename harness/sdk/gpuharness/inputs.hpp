// What an operation's generator uses to fill its inputs.
#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include "gpuharness/abi.h"
#include "gpuharness/buffer.hpp"
#include "gpuharness/distribution.hpp"
#include "gpuharness/error.hpp"
#include "gpuharness/input_set.hpp"
#include "gpuharness/parallel.hpp"
#include "gpuharness/random.hpp"

namespace gh {

class Inputs {
 public:
  explicit Inputs(const gh_generate& abi) : abi_{abi} {}

  template <class T>
  std::span<T> operator[](Input<T> input) const {
    mark_filled(input.index);
    return {static_cast<T*>(abi_.buffers[input.index]), input.count};
  }

  template <class T>
  std::span<T> operator[](const InOut<T>& inout) const {
    return (*this)[inout.before];
  }

  template <class T>
  [[nodiscard]] Random random(Input<T> input, std::uint64_t position = 0) const {
    return {*abi_.random, input.index, position};
  }

  // Calls body(i, random) for every i below `count`, on all cores. The numbers that item i gets do
  // not depend on how many cores there are.
  template <class T, class Body>
  void for_each(Input<T> input, std::size_t count, const Body& body) const {
    constexpr std::size_t grain = 1024;
    parallel_ranges(count, grain, [&](std::size_t begin, std::size_t end) {
      Random numbers = random(input, (begin / grain) << 28);
      for (std::size_t i = begin; i < end; ++i) body(i, numbers);
    });
  }

  // Sets element i to element(i, random).
  template <class T, class Element>
  void fill(Input<T> input, const Element& element) const {
    const std::span<T> data = (*this)[input];
    for_each(input, input.count, [&](std::size_t i, Random& numbers) {
      data[i] = static_cast<T>(element(i, numbers));
    });
  }

  // The input follows the input sets. One loop serves every type, which keeps compiling quick.
  template <class T>
  void fill(Input<T> input, const Distribution& values) const {
    const auto draw = with_element_type(input.type, []<class U>(U) { return &draw_element<U>; });
    for_each(input.untyped(), input.count, [&](std::size_t i, Random& numbers) {
      draw(abi_.buffers[input.index], i, values, numbers);
    });
    mark_filled(input.index);
    vary(input, values.range);
  }

  template <class T, class Element>
  void fill(const InOut<T>& inout, const Element& element) const {
    fill(inout.before, element);
  }

  // Reals in [-1, 1]; integers over their whole range.
  template <class T>
  void fill_uniform(Input<T> input) const {
    fill(input, [](std::size_t, Random& numbers) { return Distribution{}.draw<T>(numbers); });
    vary(input);
  }

  // Lets a real input that the generator has filled in its own way follow the input sets.
  template <class T>
  void vary(Input<T> input, ValueRange range = {}) const {
    abi_.vary(abi_.context, input.index, range.low, range.high, range.whole ? 1 : 0);
  }

  // A generator that asks must make that set, or decline it.
  [[nodiscard]] InputSet input_set() const {
    return static_cast<InputSet>(abi_.input_set(abi_.context));
  }

  [[noreturn]] static void decline() { throw Unsupported{"the operation declines it"}; }

 private:
  // Many threads may come here, so the flag is written only once.
  void mark_filled(std::uint32_t buffer) const {
    const std::atomic_ref flag{abi_.filled[buffer]};
    if (flag.load(std::memory_order_relaxed) == 0) flag.store(1, std::memory_order_relaxed);
  }

  template <class T>
  static void draw_element(void* data, std::size_t i, const Distribution& values, Random& numbers) {
    static_cast<T*>(data)[i] = values.draw<T>(numbers);
  }

  const gh_generate& abi_;
};

}  // namespace gh
