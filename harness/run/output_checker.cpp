#include "harness/run/output_checker.hpp"

#include "harness/loader/abi_calls.hpp"

namespace gpuharness {

OutputChecker::OutputChecker(const PreparedProblem& prepared, const Workspace& workspace,
                             Backend& backend, std::optional<std::uint64_t> depth, Outcome& outcome)
    : prepared_{prepared},
      workspace_{workspace},
      backend_{backend},
      depth_{depth},
      outcome_{outcome},
      poison_seen_(prepared.buffers().size()) {
  outcome_.metrics = prepared.metrics();
  for (std::size_t i = 0; i < prepared.buffers().size(); ++i) {
    const BufferSpec& buffer = prepared.buffers()[i];
    if (!buffer.is_output) continue;
    outputs_.push_back(i);
    if ((prepared.expected(i).flags & GH_EXPECTED_SAMPLED) != 0)
      poison_seen_[i] = HostMemory{buffer.count};
  }
}

void OutputChecker::check(std::byte poison) {
  const std::uint64_t digest = workspace_.output_digest();
  if (passed_.contains(digest)) return;
  compare(poison);
  if (prepared_.problem().operation().abi.review != nullptr) review();
  passed_.insert(digest);
}

std::vector<Comparison> OutputChecker::compare_elements(std::byte poison) const {
  std::vector<Comparison> comparisons;
  comparisons.reserve(outputs_.size());
  for (const std::size_t i : outputs_) {
    comparisons.emplace_back(Judging{prepared_.buffers()[i], prepared_.expected(i), depth_, poison,
                                     poison_seen_[i].data()});
  }
  prepared_.for_each_part(PreparedProblem::Order::any, [&](Part part) {
    for (std::size_t k = 0; k < outputs_.size(); ++k) {
      const BufferSpec& buffer = prepared_.buffers()[outputs_[k]];
      const std::size_t first = part.first(buffer.count) * buffer.element_bytes();
      const std::size_t end = part.end(buffer.count) * buffer.element_bytes();
      backend_.read(
          workspace_.storage(outputs_[k]).data().subspan(first, end - first),
          [&](std::size_t offset, auto data) { comparisons[k].add(first + offset, data); });
    }
  });
  return comparisons;
}

void OutputChecker::compare(std::byte poison) {
  Accuracy launch;
  std::optional<CaseFailure> failure;
  bool has_counts = false;
  for (const Comparison& comparison : compare_elements(poison)) {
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
    throw CaseFailure{"the reference states no element, so nothing was checked"};
  }
}

void OutputChecker::review() {
  std::vector<const void*> addresses;
  addresses.reserve(prepared_.inputs().size());
  for (const HostMemory& input : prepared_.inputs()) addresses.push_back(input.data());
  std::vector<HostMemory> copies;
  for (const std::size_t i : outputs_) {
    addresses[i] = copies.emplace_back(workspace_.host_copy(i)).data();
  }

  const gh_review api{sizeof api, &outcome_.metrics, addresses.data(), record_metric};
  const Problem& problem = prepared_.problem();
  const gh_operation& abi = problem.operation().abi;
  call_plugin(
      [&](gh_error* error) { return abi.review(abi.user, problem.instance(), &api, error); });
}

}  // namespace gpuharness
