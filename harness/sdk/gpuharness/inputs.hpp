// What an operation's generator uses to fill its inputs.
#pragma once

#include <cstdint>
#include <span>

#include "gpuharness/abi.h"
#include "gpuharness/buffer.hpp"
#include "gpuharness/distribution.hpp"
#include "gpuharness/parallel.hpp"
#include "gpuharness/random.hpp"

namespace gh {

class Inputs {
 public:
  explicit Inputs(const gh_generate& abi) : abi_{abi} {}

  template <class T>
  std::span<T> operator[](Input<T> input) const {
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

  // One loop serves every type, which keeps a plugin quick to compile.
  template <class T>
  void fill(Input<T> input, const Distribution& values) const {
    const auto draw = with_element_type(input.type, []<class U>(U) { return &draw_element<U>; });
    for_each(input.untyped(), input.count, [&](std::size_t i, Random& numbers) {
      draw(abi_.buffers[input.index], i, values, numbers);
    });
  }

  template <class T, class Element>
  void fill(const InOut<T>& inout, const Element& element) const {
    fill(inout.before, element);
  }

  // Reals in [-1, 1]; integers over their whole range.
  template <class T>
  void fill_uniform(Input<T> input) const {
    fill(input, [](std::size_t, Random& numbers) { return Distribution{}.draw<T>(numbers); });
  }

 private:
  template <class T>
  static void draw_element(void* data, std::size_t i, const Distribution& values, Random& numbers) {
    static_cast<T*>(data)[i] = values.draw<T>(numbers);
  }

  const gh_generate& abi_;
};

}  // namespace gh
