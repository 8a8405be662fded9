// A look at a variant's whole output, for figures and checks that no single element carries.
// Throwing fails the case.
#pragma once

#include <span>

#include "gpuharness/abi.h"
#include "gpuharness/buffer.hpp"

namespace gh {

class Review {
 public:
  explicit Review(const gh_review& abi) : abi_{abi} {}

  template <class T, bool is_output>
  std::span<const T> operator[](Handle<T, is_output> buffer) const {
    return {static_cast<const T*>(abi_.buffers[buffer.index]), buffer.count};
  }

  void metric(const char* name, double value) const { abi_.metric(abi_.context, name, value); }

 private:
  const gh_review& abi_;
};

}  // namespace gh
