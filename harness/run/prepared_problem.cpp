#include "harness/run/prepared_problem.hpp"

#include "harness/loader/abi_calls.hpp"
#include "harness/measure/nvtx.hpp"
#include "harness/run/memory_plan.hpp"
#include "harness/run/random_source.hpp"

namespace gpuharness {
namespace {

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
    if (draw == Draw::rehearsal) {
      if (buffers[i].is_constant) inputs[i] = {};
    } else if (file != request.inputs.end() && !buffers[i].is_output) {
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
    : problem_{std::move(problem)}, seed_{seed}, parts_{plan_parts(problem_, backend)} {
  {
    enter(Phase::inputs);
    const NvtxRange range{word_of(Phase::inputs)};
    inputs_ = make_inputs(problem_, seed, Draw::checked);
  }
  enter(Phase::reference);
  for (const BufferSpec& buffer : buffers()) {
    expectations_.push_back(
        buffer.is_output ? std::make_unique<Expectation>(buffer, Part{0, parts_}) : nullptr);
  }
  run_reference();
}

void PreparedProblem::make_rehearsal_inputs() const {
  if (!rehearsal_inputs_.empty()) return;
  const NvtxRange range{word_of(Phase::inputs)};
  rehearsal_inputs_ = make_inputs(problem_, seed_, Draw::rehearsal);
}

const InputSet& PreparedProblem::rehearsal_inputs() const {
  make_rehearsal_inputs();
  return rehearsal_inputs_;
}

bool PreparedProblem::spare_rehearsal_inputs() const {
  if (!is_large(problem_)) return false;
  rehearsal_inputs_.clear();
  return true;
}

void PreparedProblem::for_each_part(Order order, const std::function<void(Part)>& visit) const {
  const std::size_t first = order == Order::any ? stated_.value_or(0) : 0;
  for (std::size_t step = 0; step < parts_; ++step) {
    const std::size_t part = (first + step) % parts_;
    if (stated_ != part) restate(part);
    visit({part, parts_});
  }
}

void PreparedProblem::restate(std::size_t part) const {
  stated_.reset();
  for (std::size_t i = 0; i < buffers().size(); ++i) {
    if (expectations_[i]) *expectations_[i] = Expectation{buffers()[i], {part, parts_}};
  }
  run_reference();
  stated_ = part;
}

void PreparedProblem::run_reference() const {
  const NvtxRange range{word_of(Phase::reference)};
  std::vector<const void*> addresses;
  std::vector<gh_expected*> expected;
  for (std::size_t i = 0; i < buffers().size(); ++i) {
    addresses.push_back(inputs_[i].data());
    expected.push_back(expectations_[i] ? &expectations_[i]->abi() : nullptr);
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
