// Looks up a problem's parameters and buffers by name, for gh_setup.
#pragma once

#include <deque>
#include <string>

#include "harness/loader/problem.hpp"

namespace gpuharness {

// The returned references stay valid as long as this object. An unknown name, or a parameter of the
// wrong kind, throws CaseFailure.
class Lookup {
 public:
  explicit Lookup(const Problem& problem) : problem_{problem} {}

  const gh_value& parameter(const std::string& name, std::uint32_t kind);

  // Throws Unsupported if the buffer holds another type.
  const gh_buffer& buffer(const std::string& name, bool is_output, gh_type type,
                          std::uint32_t& index);

 private:
  const Problem& problem_;
  std::deque<std::string> texts_;
  std::deque<gh_value> values_;
  std::deque<gh_buffer> buffers_;
};

}  // namespace gpuharness
