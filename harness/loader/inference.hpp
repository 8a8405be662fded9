// Infers the sizes and element types that a config does not set from its input arrays.
//
// A plugin does not say which parameter is a size or a type. The harness finds out by opening the
// operation with trial values, and watching the buffers that it declares.
#pragma once

#include "harness/loader/problem.hpp"
#include "harness/loader/trial_problem.hpp"

namespace gpuharness {

// The returned problem's request holds the inferred parameters as if the config had set them.
// Nothing is inferred if the defaults already fit the arrays. Throws BadInput if more than one
// answer fits, or if an array could not be read into its buffer.
Problem open_for_arrays(const LoadedOperation& operation, ProblemRequest request);

// The two steps of the inference. Each takes a trial that the operation accepts, and returns the
// best fit that it finds.
TrialProblem infer_types(TrialProblem trial);
TrialProblem infer_sizes(TrialProblem trial);

// Whether a choice is this type's name: "f32" or "float32".
bool names_type(const std::string& choice, gh_type type);

}  // namespace gpuharness
