// What an operation's constructor uses to declare its parameters, buffers and work.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <string>
#include <vector>

#include "gpuharness/abi.h"
#include "gpuharness/buffer.hpp"
#include "gpuharness/distribution.hpp"
#include "gpuharness/error.hpp"

namespace gh {

// A count, or extents in row-major order.
class Shape {
 public:
  Shape(std::uint64_t count) : extents_{count} {}
  Shape(std::initializer_list<std::uint64_t> extents) : extents_{extents} {}

  [[nodiscard]] const std::vector<std::uint64_t>& extents() const { return extents_; }
  [[nodiscard]] std::size_t count() const {
    std::size_t product = 1;
    for (const auto extent : extents_) product *= extent;
    return product;
  }

 private:
  std::vector<std::uint64_t> extents_;
};

struct BufferOptions {
  std::uint64_t offset = 0;  // elements by which the start misses a 256-byte boundary
  bool constant = false;     // an input that a variant's set-up may read
  Distribution values = {};  // of an input. NOLINT(readability-redundant-member-init)
  std::uint64_t pitch = 0;   // elements from the start of one row to that of the next
};

// The least that any variant must do, so that all are charged the same.
struct Work {
  std::uint64_t bytes = 0;
  std::uint64_t flops = 0;
  std::uint64_t items = 0;
  gh_type flop_type = GH_F32;
  bool nominal = false;  // a clever variant may skip some of it
};

template <class T>
struct Range {
  T min = std::numeric_limits<T>::lowest();
  T max = std::numeric_limits<T>::max();
};

class Problem {
 public:
  explicit Problem(const gh_problem& abi) : abi_{abi} {}

  std::int64_t integer(const char* name, std::int64_t fallback, const char* help = "",
                       Range<std::int64_t> range = {}) {
    return abi_.integer(abi_.context, name, help, fallback, range.min, range.max);
  }

  std::size_t size(const char* name, std::int64_t fallback, const char* help = "",
                   Range<std::int64_t> range = {0, std::int64_t{1} << 48}) {
    return static_cast<std::size_t>(integer(name, fallback, help, range));
  }

  double real(const char* name, double fallback, const char* help = "", Range<double> range = {}) {
    return abi_.real(abi_.context, name, help, fallback, range.min, range.max);
  }

  bool boolean(const char* name, bool fallback, const char* help = "") {
    return abi_.boolean(abi_.context, name, help, fallback ? 1 : 0) != 0;
  }

  // `choices` names the enumerators in order. The first is the fallback.
  template <class Enum>
  Enum choice(const char* name, std::initializer_list<const char*> choices, const char* help = "") {
    return static_cast<Enum>(
        abi_.choice(abi_.context, name, help, choices.begin(), choices.size()));
  }

  template <std::size_t rank>
  std::array<std::int64_t, rank> extents(const char* name, std::array<std::int64_t, rank> fallback,
                                         const char* help = "") {
    abi_.extents(abi_.context, name, help, fallback.data(), rank);
    return fallback;
  }

  // Empty unless the config names a file or folder.
  std::string path(const char* name, const char* help = "") {
    return abi_.path(abi_.context, name, help);
  }

  // Whether the config gives the parameter, or an array for the input, of this name.
  [[nodiscard]] bool given(const char* name) const { return abi_.given(abi_.context, name) != 0; }

  Input<> input(const char* name, gh_type type, const Shape& shape, BufferOptions options = {}) {
    const std::uint32_t flags = options.constant ? GH_BUFFER_CONSTANT : 0;
    inputs_.push_back(declare<false>(name, type, shape, flags, options, 0));
    distributions_.push_back(options.values);
    return inputs_.back();
  }

  Output<> output(const char* name, gh_type type, const Shape& shape, BufferOptions options = {}) {
    return declare<true>(name, type, shape, GH_BUFFER_OUTPUT, options, 0);
  }

  // An output in the memory of `input`, which the harness restores before each launch.
  template <class T>
  Output<T> output_over(const char* name, Input<T> input, const Shape& shape,
                        std::uint64_t pitch = 0) {
    constexpr std::uint32_t flags = GH_BUFFER_OUTPUT | GH_BUFFER_OVERWRITES;
    BufferOptions options;
    options.pitch = pitch;
    const Output<> output = declare<true>(name, input.type, shape, flags, options, input.index);
    return {output.index, output.type, output.count};
  }

  template <class T>
  Input<T> input(const char* name, const Shape& shape, BufferOptions options = {}) {
    return input(name, type_of<T>(), shape, options).template as<T>();
  }

  template <class T>
  Output<T> output(const char* name, const Shape& shape, BufferOptions options = {}) {
    return output(name, type_of<T>(), shape, options).template as<T>();
  }

  template <class T>
  InOut<T> inout(const char* name, const Shape& shape, BufferOptions options = {}) {
    const auto before = input<T>(name, shape, options);
    return {output_over(name, before, shape, options.pitch), before};
  }

  void work(const Work& work) {
    const gh_work abi{sizeof(gh_work),
                      static_cast<double>(work.bytes),
                      static_cast<double>(work.flops),
                      static_cast<double>(work.items),
                      work.flop_type,
                      work.nominal ? 1U : 0U};
    abi_.work(abi_.context, &abi);
  }

  // The largest depth that a variant may declare for Reference::expect_sum.
  void depth_limit(std::uint64_t depth) { abi_.depth_limit(abi_.context, depth); }

  // The most host memory that the generator, the reference or the review takes for itself, so that
  // a problem that the machine cannot hold is refused before it starts.
  void working_memory(std::uint64_t bytes) { abi_.working_memory(abi_.context, bytes); }

  [[nodiscard]] const std::vector<Input<>>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<Distribution>& distributions() const { return distributions_; }

 private:
  template <bool is_output>
  Handle<void, is_output> declare(const char* name, gh_type type, const Shape& shape,
                                  std::uint32_t flags, const BufferOptions& options,
                                  std::uint32_t overwrites) {
    std::vector<std::uint64_t> extents = shape.extents();
    std::uint64_t padding = 0;
    if (options.pitch != 0) {
      if (extents.empty() || options.pitch < extents.back())
        throw BadInput{std::string{"the rows of \""} + name + "\" are longer than its pitch."};
      padding = options.pitch - extents.back();
      extents.back() = options.pitch;
    }
    std::size_t count = 1;
    for (const auto extent : extents) count *= extent;
    const auto rank = static_cast<std::uint32_t>(extents.size());
    const gh_buffer buffer{sizeof(gh_buffer), name,           type,   flags, overwrites, rank,
                           extents.data(),    options.offset, padding};
    return {abi_.buffer(abi_.context, &buffer), type, count};
  }

  const gh_problem& abi_;
  std::vector<Input<>> inputs_;
  std::vector<Distribution> distributions_;  // of each input
};

}  // namespace gh
