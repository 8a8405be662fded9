#include "harness/engine/prepared_problem.hpp"

#include <algorithm>

#include "harness/engine/job.hpp"
#include "harness/engine/memory_plan.hpp"
#include "harness/measure/nvtx.hpp"
#include "harness/validate/slack.hpp"

namespace gpuharness {
namespace {

std::vector<const void*> addresses_of(const InputData& data) {
  std::vector<const void*> addresses;
  addresses.reserve(data.size());
  for (const HostMemory& memory : data) addresses.push_back(memory.data());
  return addresses;
}

// Only such sets need a second run of the reference.
bool changes_the_scale(InputSet set) {
  return set != InputSet::declared && std::ranges::count(sparse_input_sets, set) == 0;
}

void add_remarks(const ReferenceRemarks& made, ReferenceRemarks& all) {
  for (const auto& [name, value] : made.metrics) entry(all.metrics, name) = value;
  for (const std::string& note : made.notes) {
    if (std::ranges::count(all.notes, note) == 0) all.notes.push_back(note);
  }
}

}  // namespace

PreparedProblem::PreparedProblem(Problem problem, const InputChoice& choice, const Backend& backend,
                                 const ReferenceCache* cache)
    : problem_{std::move(problem)},
      choice_{choice},
      cache_{cache},
      parts_{plan_parts(problem_, backend, changes_the_scale(choice.set))},
      expectations_{blank_expectations(0)},
      slack_(buffers().size()) {
  const NvtxRange range{word_of(Phase::inputs)};
  const bool is_declared = choice.set == InputSet::declared && choice.draw == Draw::checked;
  if (!is_declared && !problem_.request().expected.files.empty())
    throw Unsupported{"the expected files hold the outputs of the declared inputs only"};
  inputs_ = make_inputs(problem_, choice);
  given_ = read_expected_files(problem_);
}

bool PreparedProblem::needs_expected_values() const {
  for (std::size_t i = 0; i < buffers().size(); ++i) {
    if (needs_expected_values(i)) return true;
  }
  return false;
}

void PreparedProblem::give_output(std::size_t output, HostMemory values) {
  const BufferSpec& buffer = buffers()[output];
  given_[output].emplace(buffer, buffer.layout.type, std::move(values),
                         problem_.request().expected);
}

void PreparedProblem::state_outputs() {
  if (!stated_) restate(0);
}

bool PreparedProblem::judge_by(const gh::Arithmetic& arithmetic) const {
  if (arithmetic != arithmetic_ && follows_arithmetic()) stated_.reset();
  arithmetic_ = arithmetic;
  return !stated_;
}

const InputData& PreparedProblem::decoy_inputs() const {
  if (decoy_inputs_.empty()) {
    const NvtxRange range{word_of(Phase::inputs)};
    decoy_inputs_ = make_decoy_inputs(problem_, choice_);
  }
  return decoy_inputs_;
}

bool PreparedProblem::spare_decoy_inputs() const {
  if (!is_large(problem_)) return false;
  decoy_inputs_.clear();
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

Expectations PreparedProblem::blank_expectations(std::size_t part) const {
  Expectations blank;
  for (const BufferSpec& buffer : buffers())
    blank.push_back(buffer.is_output ? std::make_unique<Expectation>(buffer, Part{part, parts_})
                                     : nullptr);
  return blank;
}

ExpectedOutputs PreparedProblem::expected_outputs() const {
  ExpectedOutputs outputs;
  for (const auto& expectation : expectations_)
    outputs.push_back(expectation ? &expectation->abi() : nullptr);
  return outputs;
}

void PreparedProblem::state_ranges(const std::vector<IndexRange>& wanted) const {
  for (std::size_t i = 0; i < buffers().size(); ++i) {
    if (expectations_[i]) *expectations_[i] = Expectation{buffers()[i], wanted[i]};
  }
  run_reference(addresses_of(inputs()), expectations_, false);
}

// The first run shows whether a range in any order crosses an end of the part. Such a range can be
// checked only as a whole, so a second run then states all of it.
void PreparedProblem::restate(std::size_t part) const {
  stated_.reset();
  std::vector<IndexRange> wanted;
  for (const BufferSpec& buffer : buffers())
    wanted.push_back(Part{part, parts_}.range(buffer.count));
  state_ranges(wanted);
  const auto needed = ranges_to_state(buffers(), expected_outputs(), {part, parts_});
  if (needed != wanted) state_ranges(needed);
  if (choice_.set != InputSet::declared) fit_to_input_set(part);
  stated_ = part;
}

void PreparedProblem::run_reference(const std::vector<const void*>& inputs,
                                    const Expectations& into, bool is_perturbed) const {
  const NvtxRange range{word_of(Phase::reference)};
  if (needs_expected_values() || !problem_.request().expected.is_used()) {
    const ReferenceRemarks made =
        call_reference({problem_, choice_, arithmetic_, inputs, is_perturbed}, into, cache_);
    remarks_.used_arithmetic |= made.used_arithmetic;
    remarks_.is_cached = remarks_.is_cached || made.is_cached;
    if (!is_perturbed) add_remarks(made, remarks_);
  }
  for (std::size_t i = 0; i < into.size(); ++i) {
    if (const auto& given = given_[i]) given->state(into[i]->abi());
    if (into[i]) into[i]->seal();
  }
}

Expectations PreparedProblem::state_for_perturbed_inputs(std::size_t part) const {
  std::vector<const void*> addresses = addresses_of(inputs());
  InputData copies;
  for (std::size_t i = 0; i < buffers().size(); ++i) {
    if (!inputs_.is_varied[i]) continue;
    const HostMemory& copy = copies.emplace_back(buffers()[i].bytes());
    parallel_copy(copy.data(), inputs()[i].bytes());
    perturb_values({buffers()[i].layout.type, copy.bytes()}, digest_term(choice_.seed, i));
    addresses[i] = copy.data();
  }
  Expectations perturbed = blank_expectations(part);
  run_reference(addresses, perturbed, true);
  return perturbed;
}

void PreparedProblem::fit_to_input_set(std::size_t part) const {
  const bool keeps_the_scale = !changes_the_scale(choice_.set);
  double longest_input = 0;
  for (const BufferSpec& buffer : buffers()) {
    if (!buffer.is_output)
      longest_input = std::max(longest_input, static_cast<double>(buffer.count));
  }
  Expectations perturbed;
  for (std::size_t i = 0; i < buffers().size(); ++i) {
    const BufferSpec& output = buffers()[i];
    if (!output.is_output) continue;
    const StatedSizes sizes = survey_stated(output, expected(i));
    if (sizes.overflows) throw Unsupported{"the answer overflows the output's type"};
    slack_[i] = 0;
    if (!sizes.needs_slack) continue;
    if (!keeps_the_scale && perturbed.empty()) perturbed = state_for_perturbed_inputs(part);
    const double change =
        keeps_the_scale ? 0 : largest_change(output, expected(i), perturbed[i]->abi());
    slack_[i] = slack_of(output, sizes, change, longest_input / static_cast<double>(output.count));
  }
}

}  // namespace gpuharness
