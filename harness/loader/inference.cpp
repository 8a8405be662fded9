#include "harness/loader/inference.hpp"

#include <algorithm>
#include <optional>

#include "harness/common/array_file.hpp"
#include "harness/common/errors.hpp"

namespace gpuharness {
namespace {

// Trials that set one open choice to the name of an array's type.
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

// Trials in which one open integer, set to an array's length, gives its buffer that length.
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

// A written value may suit the array and not the defaults, as `init: 0.5` needs a real type and a
// `position` needs a size above it. The search then starts from the array's type, its length or
// both.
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
void blaming_input(const std::string& input, const Body& body) {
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
    blaming_input(input, [&] { arrays[input] = open_array(request.resolve(given.second), input); });
  }
  if (!arrays.empty()) {
    if (const auto start = first_that_opens({operation, request, arrays}))
      request = infer_sizes(infer_types(*start)).request();
  }
  Problem problem{operation, std::move(request)};
  for (const BufferSpec& buffer : problem.spec().buffers) {
    if (buffer.is_output || !arrays.contains(buffer.name)) continue;
    blaming_input(buffer.name, [&] { verify_array(arrays.at(buffer.name), buffer.layout); });
  }
  return problem;
}

}  // namespace gpuharness
