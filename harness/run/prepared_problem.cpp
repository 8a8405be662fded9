#include "harness/run/prepared_problem.hpp"

#include <fmt/format.h>

#include "harness/common/text.hpp"
#include "harness/loader/abi_calls.hpp"
#include "harness/measure/nvtx.hpp"
#include "harness/run/random_source.hpp"

namespace gpuharness {
namespace {

void demand_memory(const char* where, std::size_t needed, std::size_t free) {
  if (needed <= free) return;
  throw CaseFailure{fmt::format("too large: it needs {} bytes ({}) of {} memory, and {} are free",
                                needed, format_bytes(static_cast<double>(needed)), where,
                                format_bytes(static_cast<double>(free)))};
}

void check_that_it_fits(const Problem& problem, const Backend& backend) {
  const auto& buffers = problem.spec().buffers;
  const bool is_reviewed = problem.operation().abi.review != nullptr;
  std::size_t on_host = 0;
  for (const BufferSpec& buffer : buffers) {
    on_host += buffer.is_output
                   ? Expectation::usual_bytes(buffer) + (is_reviewed ? buffer.bytes() : 0)
                   : 2 * buffer.bytes();
  }
  if (backend.info().backend == BackendKind::host) {
    on_host += Workspace::bytes_needed(buffers);
  } else {
    demand_memory("GPU", Workspace::bytes_needed(buffers), backend.free_bytes());
  }
  demand_memory("host", on_host, available_host_bytes());
}

InputSet make_inputs(const Problem& problem, std::int64_t seed, Draw draw) {
  const auto& buffers = problem.spec().buffers;
  InputSet inputs;
  std::vector<void*> addresses;
  for (const BufferSpec& buffer : buffers) {
    inputs.push_back(buffer.is_output ? HostMemory{} : HostMemory{buffer.bytes()});
    addresses.push_back(inputs.back().data());
  }

  const RandomSource random{buffers, seed, draw};
  const gh_generate api{sizeof api, addresses.data(), random.abi()};
  const gh_operation& abi = problem.operation().abi;
  call_plugin(
      [&](gh_error* error) { return abi.generate(abi.user, problem.instance(), &api, error); });

  const ProblemRequest& request = problem.request();
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    const auto file = request.inputs.find(buffers[i].name);
    const bool is_used = draw == Draw::checked || buffers[i].is_constant;
    if (file != request.inputs.end() && !buffers[i].is_output && is_used) {
      read_npy(request.resolve(file->second), buffers[i].layout, inputs[i].bytes());
    }
    inputs[i].seal();
  }
  return inputs;
}

}  // namespace

void record_metric(void* metrics, const char* name, double value) noexcept {
  entry(*static_cast<Named<double>*>(metrics), text_of(name)) = value;
}

PreparedProblem::PreparedProblem(Problem problem, std::int64_t seed, const Backend& backend,
                                 const PhaseListener& enter)
    : problem_{std::move(problem)}, seed_{seed} {
  check_that_it_fits(problem_, backend);
  {
    enter(Phase::inputs);
    const NvtxRange range{word_of(Phase::inputs)};
    inputs_ = make_inputs(problem_, seed, Draw::checked);
  }
  enter(Phase::reference);
  const NvtxRange range{word_of(Phase::reference)};
  run_reference();
}

const InputSet& PreparedProblem::rehearsal_inputs() const {
  if (rehearsal_inputs_.empty()) {
    const NvtxRange range{word_of(Phase::inputs)};
    rehearsal_inputs_ = make_inputs(problem_, seed_, Draw::rehearsal);
  }
  return rehearsal_inputs_;
}

bool PreparedProblem::spare_rehearsal_inputs() const {
  constexpr std::size_t large_bytes = std::size_t{64} << 20;
  if (Workspace::bytes_needed(buffers()) < large_bytes) return false;
  rehearsal_inputs_.clear();
  return true;
}

void PreparedProblem::run_reference() {
  std::vector<const void*> addresses;
  std::vector<gh_expected*> expected;
  for (std::size_t i = 0; i < buffers().size(); ++i) {
    const BufferSpec& buffer = buffers()[i];
    expectations_.push_back(buffer.is_output ? std::make_unique<Expectation>(buffer) : nullptr);
    addresses.push_back(inputs_[i].data());
    expected.push_back(buffer.is_output ? &expectations_.back()->abi() : nullptr);
  }

  const RandomSource random{buffers(), seed_, Draw::checked};
  const gh_reference api{sizeof api,      &metrics_,    addresses.data(),
                         expected.data(), random.abi(), record_metric};
  const gh_operation& abi = problem_.operation().abi;
  call_plugin(
      [&](gh_error* error) { return abi.reference(abi.user, problem_.instance(), &api, error); });
  for (const auto& expectation : expectations_) {
    if (expectation) expectation->seal();
  }
}

}  // namespace gpuharness
