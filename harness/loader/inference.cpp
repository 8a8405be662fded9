#include "harness/loader/inference.hpp"

#include <algorithm>
#include <optional>

#include "harness/common/array_file.hpp"
#include "harness/common/errors.hpp"

namespace gpuharness {
namespace {

// Returns the trials that set one unset choice to the name of an array's type.
std::vector<TrialProblem> with_type_names(const TrialProblem& trial) {
  std::vector<TrialProblem> trials;
  for (const auto& [parameter, choices] : trial.declared().choices) {
    if (trial.request().params.contains(parameter)) continue;
    for (const std::string& choice : choices) {
      const auto is_named = [&](const auto& item) {
        return names_type(choice, item.second.layout.type);
      };
      if (std::ranges::any_of(trial.arrays(), is_named))
        trials.push_back(trial.with(parameter, choice));
    }
  }
  return trials;
}

// Returns the trials in which one unset integer, given an array's length as its value, makes that
// array's buffer equally long.
std::vector<TrialProblem> with_lengths(const TrialProblem& trial) {
  std::vector<TrialProblem> trials;
  for (const Parameter& parameter : trial.open_parameters()) {
    if (!std::holds_alternative<std::int64_t>(parameter.value)) continue;
    for (const auto& [input, array] : trial.arrays()) {
      const std::uint64_t count = element_count(array.layout);
      TrialProblem sized = trial.with(parameter.name, std::to_string(count));
      if (!sized.opens() || element_count(sized.layout_of(input)) != count) continue;
      trials.push_back(std::move(sized));
      break;
    }
  }
  return trials;
}

// Finds a trial that the operation accepts, as the start of the search. A value in the config may
// suit the array but not the defaults: `init: 0.5` needs a floating-point type, and a `position`
// needs a larger size. In that case it tries the array's type, its length, or both.
std::optional<TrialProblem> first_that_opens(const TrialProblem& written) {
  if (written.opens()) return written;
  std::vector<TrialProblem> starts = with_type_names(written);
  if (std::ranges::count_if(starts, &TrialProblem::opens) == 1)
    return *std::ranges::find_if(starts, &TrialProblem::opens);
  if (starts.size() > 1) starts.clear();
  starts.push_back(written);
  for (const TrialProblem& start : starts) {
    if (const std::vector<TrialProblem> sized = with_lengths(start); sized.size() == 1)
      return sized[0];
  }
  return std::nullopt;
}

template <class Body>
void attribute_errors_to_input(const std::string& input, const Body& body) {
  try {
    body();
  } catch (const BadInput& error) {
    throw BadInput{error.what(), input};
  }
}

}  // namespace

Problem open_for_arrays(const LoadedOperation& operation, ProblemRequest request) {
  GivenArrays arrays;
  for (const auto& given : request.inputs) {
    const std::string& input = given.first;
    attribute_errors_to_input(
        input, [&] { arrays[input] = open_array(request.resolve(given.second), input); });
  }
  if (!arrays.empty()) {
    if (const auto start = first_that_opens({operation, request, arrays}))
      request = infer_sizes(infer_types(*start)).request();
  }
  Problem problem{operation, std::move(request)};
  for (const BufferSpec& buffer : problem.spec().buffers) {
    if (buffer.is_output || !arrays.contains(buffer.name)) continue;
    attribute_errors_to_input(buffer.name,
                              [&] { verify_array(arrays.at(buffer.name), buffer.layout); });
  }
  return problem;
}

}  // namespace gpuharness
