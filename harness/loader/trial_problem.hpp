// An operation opened with trial values for some parameters, to see what buffers they give.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/common/stored_array.hpp"
#include "harness/loader/declarations.hpp"

namespace gpuharness {

// The arrays that a config gives, by the name of their input.
using GivenArrays = std::map<std::string, StoredArray>;

class TrialProblem {
 public:
  TrialProblem(const LoadedOperation& operation, ProblemRequest request, const GivenArrays& arrays);

  [[nodiscard]] TrialProblem with(const std::string& parameter, const std::string& value) const;

  // Whether the operation accepts the request, and has an input for each array.
  [[nodiscard]] bool opens() const { return opens_; }

  [[nodiscard]] const ProblemRequest& request() const { return request_; }
  [[nodiscard]] const GivenArrays& arrays() const { return *arrays_; }
  [[nodiscard]] const Declarations& declared() const { return declared_; }

  // The parameters that the request gives no value.
  [[nodiscard]] std::vector<Parameter> open_parameters() const;

  // The buffer layout of an input that has an array. Call it only if opens() is true.
  [[nodiscard]] const ArrayLayout& layout_of(const std::string& input) const {
    return layouts_.at(input);
  }

 private:
  const LoadedOperation* operation_;
  const GivenArrays* arrays_;
  ProblemRequest request_;
  Declarations declared_;
  std::map<std::string, ArrayLayout> layouts_;
  bool opens_ = false;
};

}  // namespace gpuharness
