#include "harness/run/memory_plan.hpp"

#include <algorithm>

#include "gpuharness/cuda.hpp"
#include "harness/common/host_memory.hpp"
#include "harness/validate/expectation.hpp"
#include "harness/validate/workspace.hpp"

namespace gpuharness {
namespace {

struct HostBytes {
  std::size_t expected = 0;  // if stated all at once
  std::size_t others = 0;
};

// The host backend drops the rehearsal's inputs before it touches an output.
HostBytes host_bytes(const Problem& problem, bool is_on_host) {
  const bool is_reviewed = problem.operation().abi.review != nullptr;
  std::size_t inputs = 0;
  std::size_t for_outputs = 0;
  std::size_t expected = 0;
  for (const BufferSpec& buffer : problem.spec().buffers) {
    if (!buffer.is_output) {
      inputs += buffer.bytes();
      continue;
    }
    expected += Expectation::usual_bytes(buffer);
    for_outputs += buffer.count;  // the poison seen, if it is sampled
    if (is_reviewed) for_outputs += buffer.bytes();
    if (is_on_host) for_outputs += buffer.bytes();
  }
  return {expected, 2 * inputs + (is_on_host ? std::max(inputs, for_outputs) : for_outputs)};
}

}  // namespace

bool is_large(const Problem& problem) {
  return Workspace::bytes_needed(problem.spec().buffers) >= std::size_t{64} << 20;
}

std::size_t plan_parts(const Problem& problem, const Backend& backend) {
  const std::size_t buffers = Workspace::bytes_needed(problem.spec().buffers);
  const bool is_on_host = backend.info().backend == BackendKind::host;
  if (!is_on_host) demand_memory("GPU", buffers, backend.free_bytes());

  const auto [expected, others] = host_bytes(problem, is_on_host);
  std::size_t parts = 1;
  if (is_large(problem) && (problem.operation().abi.flags & GH_OPERATION_IN_PARTS) != 0) {
    const std::size_t budget = 4 * buffers - buffers / 4;  // the rest is for the program itself
    parts = std::max<std::size_t>(gh::ceil_div(expected, budget - others), 1);
  }
  demand_memory("host", others + expected / parts + problem.spec().working_bytes,
                available_host_bytes());
  return parts;
}

}  // namespace gpuharness
