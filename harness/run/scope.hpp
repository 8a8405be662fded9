// Chooses the checks that each case gets. By default the costly ones run only on small cases.
#pragma once

#include <set>
#include <vector>

#include "harness/engine/further_checks.hpp"
#include "harness/run/options.hpp"
#include "harness/run/selection.hpp"

namespace gpuharness {

// For each variant, and each combination of element types and alignment, this picks the smallest
// case that fills a warp and the smallest that fills several blocks. If no case is that large, it
// picks the largest.
std::set<const Case*> smallest_real_cases(const std::vector<Selected>& selected);

Scope scope_of(const Case& planned, bool is_among_the_smallest, const RunOptions& options);

}  // namespace gpuharness
