// Widens a tolerance that was written for the declared inputs, so that it holds on an input set.
//
// A typed number, or a count of roundings, does not follow the scale of the set or the way it
// amplifies errors. So a slack is added to it, and the set then finds only gross errors.
#pragma once

#include <cstddef>
#include <cstdint>

#include "gpuharness/abi.h"
#include "harness/loader/problem.hpp"

namespace gpuharness {

// Whether an element with this rule gets the slack of its output.
constexpr bool takes_slack(std::uint8_t rule) {
  const bool holds_anywhere = (rule & GH_RULE_STATISTICAL) != 0 && (rule & GH_RULE_COUNTED) == 0;
  return (rule & GH_RULE_ALLOWED) != 0 && !holds_anywhere;
}

// The sizes of the expected values of a real output, or of the part that is stated.
struct StatedSizes {
  double largest = 0;  // of the finite values
  bool overflows = false;
  bool needs_slack = false;
};

StatedSizes survey_stated(const BufferSpec& output, const gh_expected& expected);

// The largest difference between the values of two runs of the reference.
double largest_change(const BufferSpec& output, const gh_expected& one, const gh_expected& other);

// `change` is how far the output moved when the inputs were perturbed. `terms` is the number of
// input elements for each output element.
double slack_of(const BufferSpec& output, const StatedSizes& sizes, double change, double terms);

}  // namespace gpuharness
