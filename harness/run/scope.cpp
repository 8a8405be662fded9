#include "harness/run/scope.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace gpuharness {

std::set<const Case*> smallest_real_cases(const std::vector<Selected>& selected) {
  std::map<std::pair<const Variant*, std::string>, std::vector<const Case*>> kinds;
  for (const auto& [planned, skip_reason] : selected) {
    if (!skip_reason) kinds[{planned->variant, planned->problem->buffer_kinds}].push_back(planned);
  }
  std::set<const Case*> chosen;
  for (const auto& [kind, cases] : kinds) {
    for (const std::size_t min_elements : {33, 4097}) {
      chosen.insert(*std::ranges::min_element(cases, {}, [&](const Case* planned) {
        const PlannedProblem& problem = *planned->problem;
        return std::tuple{min_elements - std::min(min_elements, problem.longest_buffer),
                          problem.buffer_bytes, problem.work.flops};
      }));
    }
  }
  return chosen;
}

// A buffer that ends exactly at a guard page loses its alignment. That can crash a correct GPU
// variant, and starting a new worker takes a second. So on a GPU this placement is off by default,
// and memcheck finds those overruns.
Scope scope_of(const Case& planned, bool is_among_the_smallest, const RunOptions& options) {
  if (options.once) return {};
  const bool gets_everything = is_among_the_smallest || options.thorough;
  const bool is_small = planned.problem->buffer_bytes <= std::size_t{16} << 20 &&
                        planned.problem->work.flops <= 0x1p30;
  const bool is_on_gpu = planned.variant->backend == BackendKind::cuda;

  std::set<InputSet> sets = planned.input_sets;
  if (planned.has_default_input_sets) {
    sets.insert(sparse_input_sets.begin(), sparse_input_sets.end());
    if (is_small || gets_everything)
      sets.insert(default_input_sets.begin(), default_input_sets.end());
  }
  Scope scope{{sets.begin(), sets.end()}, {Placement::end_fenced}, is_on_gpu && gets_everything};
  if (gets_everything || options.guard_pages) scope.guard_pages.push_back(Placement::start_fenced);
  const bool may_misalign =
      options.guard_pages || options.thorough || (gets_everything && !is_on_gpu);
  if (may_misalign && !options.in_process) scope.guard_pages.push_back(Placement::end_exact);
  return scope;
}

}  // namespace gpuharness
