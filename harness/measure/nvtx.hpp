// NVTX ranges in the domain "gpuharness". They do nothing in a build without the CUDA toolkit.
#pragma once

#include <string>

namespace gpuharness {

void push_range(const char* name);
void pop_range();

class [[nodiscard]] NvtxRange {
 public:
  explicit NvtxRange(const char* name) { push_range(name); }
  ~NvtxRange() { pop_range(); }
  NvtxRange(const NvtxRange&) = delete;
  NvtxRange& operator=(const NvtxRange&) = delete;
};

// A case's id without the characters that mean something in Nsight Compute's range filter.
std::string range_name(std::string id);

}  // namespace gpuharness
