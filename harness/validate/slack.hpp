// Carries a tolerance that was typed or counted for the declared inputs over to another input set.
//
// Such a tolerance knows nothing of the set's scale, or of how the set amplifies roundings. So it
// gains a slack, and the set then shows only gross errors, which are what it is there to find.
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

// What the reference stated for a real output, or for the part of it that was wanted.
struct StatedSizes {
  double largest = 0;  // of the finite values
  bool overflows = false;
  bool needs_slack = false;
};

StatedSizes survey_stated(const BufferSpec& output, const gh_expected& expected);

// The most that a value differs between two runs of the reference.
double largest_change(const BufferSpec& output, const gh_expected& one, const gh_expected& other);

// `change` is what perturbing the inputs did to the output, and `terms` the number of input
// elements for each of its own.
double slack_of(const BufferSpec& output, const StatedSizes& sizes, double change, double terms);

}  // namespace gpuharness
