#include "harness/engine/output_checker.hpp"

#include "harness/common/errors.hpp"

namespace gpuharness {

OutputChecker::OutputChecker(const PreparedProblem& prepared, const Workspace& workspace,
                             Backend& backend, std::optional<std::uint64_t> depth,
                             const gh::Arithmetic& arithmetic, Outcome& outcome)
    : prepared_{prepared},
      workspace_{workspace},
      backend_{backend},
      depth_{depth},
      arithmetic_{arithmetic},
      outcome_{outcome} {
  outcome_.metrics = prepared.metrics();
  outcome_.notes = prepared.notes();
  for (std::size_t i = 0; i < prepared.buffers().size(); ++i) {
    if (!prepared.buffers()[i].is_output) continue;
    outputs_.push_back(i);
    written_.emplace_back(prepared.buffers()[i].count);
  }
}

void OutputChecker::check(std::byte poison, bool is_last_chance) {
  const std::uint64_t digest = workspace_.output_digest();
  if (is_comparable() && passed_.contains(digest) && !may_be_unwritten_) return;
  const SharedVerdict::Key key{digest, poison, arithmetic_};
  // Only a first launch is judged by its own bits alone.
  const bool is_first = !outcome_.accuracy && passed_.empty() && poison == workspace_.output_fill();
  if (is_first && adopt_verdict(key)) return;
  compare(poison, is_last_chance);
  if (prepared_.problem().operation().abi.review != nullptr && !passed_.contains(digest))
    review(outcome_.metrics);
  if (is_comparable()) passed_.insert(digest);
  if (is_first && outcome_.accuracy && !may_be_unwritten_ && !has_unused_elements_) {
    prepared_.verdicts().push_back(
        {key, uses_depth_, *outcome_.accuracy, zero_check_, outcome_.metrics});
  }
}

bool OutputChecker::passes(std::byte poison, bool is_last_chance) {
  stops_at_a_flaw_ = true;
  try {
    check(poison, is_last_chance);
    return true;
  } catch (const CaseFailure&) {
    return false;
  }
}

bool OutputChecker::adopt_verdict(const SharedVerdict::Key& key) {
  const auto found = std::ranges::find_if(prepared_.verdicts(), [&](const SharedVerdict& verdict) {
    return verdict.key == key && (!verdict.uses_depth || verdict.accuracy.depth == depth_);
  });
  if (found == prepared_.verdicts().end()) return false;
  outcome_.accuracy.emplace(found->accuracy).depth = depth_;
  outcome_.metrics = found->metrics;
  zero_check_ = found->zero_check;
  passed_.insert(key.digest);
  return true;
}

// Unused elements keep the poison, so only launches with the same poison can give the same bits.
bool OutputChecker::is_comparable() const {
  return !has_unused_elements_ || workspace_.output_fill() == finite_poison;
}

Named<ZeroCheck> OutputChecker::zero_check() const {
  const bool has_review = prepared_.problem().operation().abi.review != nullptr;
  Named<ZeroCheck> found;
  for (std::size_t k = 0; k < zero_check_.size(); ++k) {
    ZeroCheck& zero_check = entry(found, prepared_.buffers()[outputs_[k]].name) = zero_check_[k];
    if (zero_check != ZeroCheck::zeros_pass || !has_review) continue;
    try {
      Named<double> unused;
      review(unused, outputs_[k]);
    } catch (const CaseFailure&) {
      zero_check = ZeroCheck::zeros_fail;
    }
  }
  return found;
}

std::vector<Comparison> OutputChecker::compare_elements(std::byte poison,
                                                        bool is_last_chance) const {
  prepared_.judge_by(arithmetic_);
  const InputSet set = prepared_.choice().set;
  std::vector<Comparison> comparisons;
  comparisons.reserve(outputs_.size());
  for (std::size_t k = 0; k < outputs_.size(); ++k) {
    const auto overwrites = prepared_.buffers()[outputs_[k]].overwrites;
    comparisons.emplace_back(
        Judging{.buffer = prepared_.buffers()[outputs_[k]],
                .expected = prepared_.expected(outputs_[k]),
                .depth = depth_,
                .poison = poison,
                .written = {written_[k].data(), is_last_chance},
                .are_inputs_random = prepared_.input_facts().are_random,
                .skips_undefined = set != InputSet::declared && set != InputSet::special,
                .overwritten = overwrites ? prepared_.inputs()[*overwrites].data() : nullptr,
                .fill = workspace_.output_fill(),
                .stops_at_a_flaw = stops_at_a_flaw_});
  }
  prepared_.for_each_part(PreparedProblem::Order::any, [&](Part part) {
    const auto arranged = arrange_outputs(prepared_.buffers(), prepared_.expected_outputs(), part,
                                          [&](std::size_t i) { return workspace_.host_copy(i); });
    for (std::size_t k = 0; k < outputs_.size(); ++k) {
      const BufferSpec& buffer = prepared_.buffers()[outputs_[k]];
      comparisons[k].set_slack(prepared_.slack(outputs_[k]));
      if (arranged.contains(outputs_[k])) {
        comparisons[k].add(arranged.at(outputs_[k]), part);
        continue;
      }
      const std::size_t first = part.first(buffer.count) * buffer.element_bytes();
      const std::size_t end = part.end(buffer.count) * buffer.element_bytes();
      backend_.read(
          workspace_.storage(outputs_[k]).data().subspan(first, end - first),
          [&](std::size_t offset, auto data) { comparisons[k].add(first + offset, data); });
    }
  });
  return comparisons;
}

void OutputChecker::compare(std::byte poison, bool is_last_chance) {
  Accuracy launch;
  std::optional<CaseFailure> failure;
  bool has_counts = false;
  may_be_unwritten_ = false;
  zero_check_.clear();
  for (const Comparison& comparison : compare_elements(poison, is_last_chance)) {
    may_be_unwritten_ = may_be_unwritten_ || comparison.may_be_unwritten();
    has_unused_elements_ = has_unused_elements_ || comparison.has_unused_elements();
    has_touched_ = has_touched_ || comparison.has_flaw(Flaw::touched);
    uses_depth_ = uses_depth_ || comparison.uses_depth();
    zero_check_.push_back(comparison.zero_check());
    launch = combined(launch, comparison.accuracy());
    if (!failure) {
      failure = comparison.failure();
      if (failure) outcome_.wrong_elements = comparison.wrong_elements();
    }

    // The counts of a second output of answers start with its name.
    const std::string prefix = has_counts ? comparison.buffer().name + "_" : "";
    for (const auto& [name, value] : comparison.metrics()) {
      entry(outcome_.metrics, prefix + name) = value;
      has_counts = true;
    }
  }

  Accuracy earlier = outcome_.accuracy.value_or(Accuracy{});
  earlier.checked = earlier.total = 0;  // the same elements again
  earlier.ulp_histogram.clear();
  outcome_.accuracy = combined(earlier, launch);
  if (failure) throw CaseFailure{*failure};
  if (launch.total > 0 && launch.checked == 0 &&
      prepared_.problem().operation().abi.review == nullptr) {
    refuse_empty_check();
  }
}

// On the declared inputs, undecided elements leave the verdict to the input sets.
void OutputChecker::refuse_empty_check() const {
  const bool is_undecided = std::ranges::count(zero_check_, ZeroCheck::all_undecided) > 0;
  if (prepared_.choice().set != InputSet::declared) {
    throw Unsupported{is_undecided ? "the reference cannot bound the error of any element"
                                   : "the reference has no finite answer"};
  }
  if (!is_undecided) throw CaseFailure{"the reference states no element, so nothing was checked"};
}

void OutputChecker::review(Named<double>& metrics, std::optional<std::size_t> zeroed) const {
  std::vector<const void*> addresses;
  addresses.reserve(prepared_.inputs().size());
  for (const HostMemory& input : prepared_.inputs()) addresses.push_back(input.data());
  std::vector<HostMemory> copies;
  for (const std::size_t i : outputs_) {
    addresses[i] = copies
                       .emplace_back(i == zeroed ? HostMemory{prepared_.buffers()[i].bytes()}
                                                 : workspace_.host_copy(i))
                       .data();
  }

  const ReviewCall call{prepared_.problem(), addresses, workspace_.output_digest()};
  const bool is_cached = call_review(call, metrics, zeroed ? nullptr : prepared_.cache());
  if (is_cached && std::ranges::count(outcome_.cached, "review") == 0)
    outcome_.cached.emplace_back("review");
}

}  // namespace gpuharness
