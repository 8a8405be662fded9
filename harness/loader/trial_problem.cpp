#include "harness/loader/trial_problem.hpp"

#include <algorithm>
#include <stdexcept>

namespace gpuharness {

TrialProblem::TrialProblem(const LoadedOperation& operation, ProblemRequest request,
                           const GivenArrays& arrays)
    : operation_{&operation}, arrays_{&arrays}, request_{std::move(request)} {
  try {
    open_operation(operation, request_, declared_);
  } catch (const std::runtime_error&) {
    return;
  }
  for (const BufferSpec& buffer : declared_.spec.buffers) {
    if (!buffer.is_output && arrays.contains(buffer.name)) layouts_[buffer.name] = buffer.layout;
  }
  opens_ =
      layouts_.size() == arrays.size() &&
      std::ranges::all_of(request_.params, [&](const auto& written) {
        return std::ranges::count(declared_.spec.parameters, written.first, &Parameter::name) != 0;
      });
}

TrialProblem TrialProblem::with(const std::string& parameter, const std::string& value) const {
  ProblemRequest changed = request_;
  changed.params[parameter] = value;
  return {*operation_, std::move(changed), *arrays_};
}

std::vector<Parameter> TrialProblem::open_parameters() const {
  std::vector<Parameter> open = declared_.spec.parameters;
  std::erase_if(
      open, [&](const Parameter& parameter) { return request_.params.contains(parameter.name); });
  return open;
}

}  // namespace gpuharness
