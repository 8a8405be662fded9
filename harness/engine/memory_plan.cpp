#include "harness/engine/memory_plan.hpp"

#include <algorithm>

#include "gpuharness/cuda.hpp"
#include "harness/common/free_memory.hpp"
#include "harness/validate/expectation.hpp"

namespace gpuharness {
namespace {

struct Totals {
  std::size_t inputs = 0;
  std::size_t outputs = 0;  // but for those in place
  std::size_t in_place = 0;
  std::size_t output_elements = 0;
  std::size_t expected = 0;  // if stated all at once
};

Totals totals_of(const Problem& problem) {
  Totals totals;
  for (const BufferSpec& buffer : problem.spec().buffers) {
    if (!buffer.is_output) {
      totals.inputs += buffer.bytes();
      continue;
    }
    (buffer.overwrites ? totals.in_place : totals.outputs) += buffer.bytes();
    totals.output_elements += buffer.count;
    totals.expected += Expectation::usual_bytes(buffer);
  }
  return totals;
}

// All but the expected values. The inputs are there twice, for the decoy launch. The host backend
// has a third copy, and drops the decoy's before it touches an output. A perturbed copy takes the
// decoy's place, but cannot be dropped.
std::size_t other_host_bytes(const Totals& totals, bool is_reviewed, bool is_on_host,
                             bool may_perturb) {
  const std::size_t written_flags = totals.output_elements;
  const std::size_t judging = written_flags + (is_reviewed ? totals.outputs + totals.in_place : 0);
  if (is_on_host && may_perturb) return 3 * totals.inputs + totals.outputs + judging;
  return 2 * totals.inputs +
         (is_on_host ? std::max(totals.inputs, totals.outputs + judging) : judging);
}

}  // namespace

bool is_large(const Problem& problem) {
  const Totals totals = totals_of(problem);
  return totals.inputs + totals.outputs >= std::size_t{64} << 20;
}

MemoryPlan plan_memory(const Problem& problem, BackendKind backend, bool may_perturb) {
  const gh_operation& operation = problem.operation().abi;
  Totals totals = totals_of(problem);
  if (may_perturb) totals.expected *= 2;
  const std::size_t buffers = totals.inputs + totals.outputs;
  const std::size_t others = other_host_bytes(totals, operation.review != nullptr,
                                              backend == BackendKind::host, may_perturb);
  std::size_t parts = 1;
  if (is_large(problem) && (operation.flags & GH_OPERATION_IN_PARTS) != 0) {
    const std::size_t budget = 4 * buffers - buffers / 4;  // the rest is for the program itself
    const std::size_t room = std::max(budget, others + buffers / 4) - others;
    parts = std::max<std::size_t>(gh::ceil_div(totals.expected, room), 1);
  }
  return {parts, others + totals.expected / parts + problem.spec().working_bytes};
}

std::size_t plan_parts(const Problem& problem, const Backend& backend, bool may_perturb) {
  const BackendKind kind = backend.info().backend;
  if (kind != BackendKind::host) {
    const Totals totals = totals_of(problem);
    demand_memory("GPU", totals.inputs + totals.outputs + totals.in_place, backend.free_bytes());
  }
  const MemoryPlan plan = plan_memory(problem, kind, may_perturb);
  demand_memory("host", plan.host_bytes, available_host_bytes());
  return plan.parts;
}

}  // namespace gpuharness
