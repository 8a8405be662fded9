// What a reference states about one output buffer.
#pragma once

#include <cstdint>

#include "gpuharness/abi.h"
#include "harness/common/host_memory.hpp"
#include "harness/loader/problem.hpp"

namespace gpuharness {

// One of `of` stretches of about equal length.
struct Part {
  std::size_t number = 0;
  std::size_t of = 1;

  [[nodiscard]] std::size_t first(std::size_t count) const { return count * number / of; }
  [[nodiscard]] std::size_t end(std::size_t count) const { return count * (number + 1) / of; }
};

// The arrays span the whole buffer, but only the pages of its part are written and take memory.
class Expectation {
 public:
  explicit Expectation(const BufferSpec& buffer, Part part = {})
      : rule_{buffer.count},
        value_{buffer.count * value_bytes(buffer)},
        allowed_{buffer.count * sizeof(double)},
        magnitude_{buffer.count * sizeof(double)},
        likely_{buffer.count * sizeof(gh_likely_error)},
        abi_{sizeof abi_,
             rule_.as<std::uint8_t>(),
             value_.data(),
             allowed_.as<double>(),
             magnitude_.as<double>(),
             0,
             "yes",
             "no",
             part.first(buffer.count),
             buffer.count - part.end(buffer.count),
             likely_.as<gh_likely_error>()} {}

  // The memory that it takes once all is stated, if reals have one kind of allowance.
  static std::size_t usual_bytes(const BufferSpec& buffer) {
    return buffer.count *
           (1 + value_bytes(buffer) + (is_integer(buffer.layout.type) ? 0 : sizeof(double)));
  }

  [[nodiscard]] gh_expected& abi() { return abi_; }
  [[nodiscard]] const gh_expected& abi() const { return abi_; }

  void seal() const {
    for (const HostMemory* array : {&rule_, &value_, &allowed_, &magnitude_, &likely_})
      array->seal();
  }

 private:
  static std::size_t value_bytes(const BufferSpec& buffer) {
    return element_types.at(wide_type(buffer.layout.type)).bytes;
  }

  HostMemory rule_;
  HostMemory value_;
  HostMemory allowed_;
  HostMemory magnitude_;
  HostMemory likely_;
  gh_expected abi_;
};

}  // namespace gpuharness
