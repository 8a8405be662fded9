// How far each case is checked. The costly checks go to the cases on which they are cheap.
#pragma once

#include <set>
#include <vector>

#include "harness/engine/further_checks.hpp"
#include "harness/run/options.hpp"
#include "harness/run/selection.hpp"

namespace gpuharness {

// For each variant, and each choice of element types and alignment: its smallest case that fills a
// warp, and its smallest that fills several blocks. Where it has no such case, its largest.
std::set<const Case*> smallest_real_cases(const std::vector<Selected>& selected);

Scope scope_of(const Case& planned, bool is_among_the_smallest, const RunOptions& options);

}  // namespace gpuharness
