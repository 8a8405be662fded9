// Expected outputs that come from files or from a trusted variant, in place of the reference's.
#pragma once

#include <optional>
#include <vector>

#include "harness/common/host_memory.hpp"
#include "harness/loader/problem.hpp"

namespace gpuharness {

class GivenOutput {
 public:
  // `values` holds an element of `type` for each one of the output.
  GivenOutput(const BufferSpec& output, gh_type type, HostMemory values,
              const ExpectedSource& source);

  // States the wanted elements, over whatever a reference has stated.
  void state(gh_expected& expected) const;

 private:
  gh_type type_;
  std::size_t count_;
  HostMemory values_;
  double rtol_ = 0;
  double atol_ = 0;
};

// By buffer index.
using GivenOutputs = std::vector<std::optional<GivenOutput>>;

// Those for which the config names a file.
GivenOutputs read_expected_files(const Problem& problem);

}  // namespace gpuharness
