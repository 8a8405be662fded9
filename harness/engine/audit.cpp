#include "harness/engine/audit.hpp"

#include <algorithm>
#include <cstring>

#include "harness/common/errors.hpp"
#include "harness/engine/output_checker.hpp"
#include "harness/engine/ready_variant.hpp"
#include "harness/validate/mutations.hpp"

namespace gpuharness {
namespace {

class Auditor {
 public:
  Auditor(const Job& job, const LoadedVariant& variant, const PreparedProblem& prepared,
          Backend& backend)
      : prepared_{prepared},
        backend_{backend},
        workspace_{backend, prepared.buffers()},
        ready_{variant, job.knobs, prepared, workspace_, backend} {
    for (std::size_t i = 0; i < prepared.buffers().size(); ++i) {
      const BufferSpec& buffer = prepared.buffers()[i];
      if (!buffer.is_output) {
        inputs_.push_back(i);
      } else if ((prepared.expected(i).flags & GH_EXPECTED_STATISTICAL) != 0) {
        audit_.exempt.push_back(buffer.name);
      } else {
        outputs_.push_back(i);
      }
    }
    const auto larger = [&](std::size_t a, std::size_t b) { return spec(a).count > spec(b).count; };
    std::ranges::stable_sort(inputs_, larger);
  }

  Audit run() {
    if (outputs_.empty()) return audit_;
    const Copies for_other_inputs = launch(prepared_.decoy_inputs(), false);
    const Copies without_an_item = launch(prepared_.inputs(), true);
    right_ = launch(prepared_.inputs(), false);

    entry(audit_.findings, "input_item_lost") = judge(without_an_item);
    for (std::size_t n = 0; n < outputs_.size(); ++n) {
      if (spec(outputs_[n]).count == 0) continue;
      mutate(n, "zeros", zero_all);
      mutate(n, "input_copied", [&](const Elements& output) {
        if (!inputs_.empty()) copy_through(input(source_of(outputs_[n])), output);
      });
      mutate(n, "other_seed", [&](const Elements& output) {
        parallel_copy(output.bytes.data(), for_other_inputs[n].bytes());
      });
      mutate(n, "element_lost", zero_typical_element);
      mutate(n, "swapped", swap_neighbours);
      mutate(n, "shifted", shift_by_one);
      mutate(n, "half_precision", round_to_half_precision);
      mutate(n, "scaled", scale_by_a_thousandth);
    }
    return audit_;
  }

 private:
  using Copies = std::vector<HostMemory>;  // in the order of `outputs_`

  [[nodiscard]] const BufferSpec& spec(std::size_t buffer) const {
    return prepared_.buffers()[buffer];
  }

  [[nodiscard]] Elements input(std::size_t buffer) const {
    return {spec(buffer).layout.type, prepared_.inputs()[buffer].bytes()};
  }

  [[nodiscard]] Elements elements(const Copies& copies, std::size_t n) const {
    return {spec(outputs_[n]).layout.type, copies[n].bytes()};
  }

  // The input that it overwrites, or else one of its size, or else the largest.
  [[nodiscard]] std::size_t source_of(std::size_t output) const {
    const auto alike = std::ranges::find(inputs_, spec(output).count,
                                         [&](std::size_t buffer) { return spec(buffer).count; });
    return spec(output).overwrites.value_or(alike == inputs_.end() ? inputs_.front() : *alike);
  }

  // Of the largest input that the set-up has not seen.
  void lose_an_input_item() {
    for (const std::size_t buffer : inputs_) {
      if (spec(buffer).is_constant) continue;
      const std::size_t size = spec(buffer).element_bytes();
      if (const auto item = typical_element(input(buffer))) {
        backend_.fill(workspace_.storage(buffer).data().subspan(*item * size, size), std::byte{0});
        return;
      }
    }
  }

  Copies launch(const InputData& inputs, bool loses_an_item) {
    workspace_.load_others(inputs);
    workspace_.reset(finite_poison);
    if (loses_an_item) lose_an_input_item();
    ready_.launch(nullptr);
    backend_.synchronise();
    return read_outputs();
  }

  Copies read_outputs() {
    Copies copies;
    copies.reserve(outputs_.size());
    for (const std::size_t output : outputs_) copies.push_back(workspace_.host_copy(output));
    return copies;
  }

  void write_outputs(const Copies& copies) {
    for (std::size_t n = 0; n < outputs_.size(); ++n) {
      backend_.upload(workspace_.storage(outputs_[n]).data().data(), copies[n].bytes());
    }
  }

  // Changes one output, and leaves the others right.
  void mutate(std::size_t n, const char* name, const std::function<void(const Elements&)>& change) {
    const Copies copies = read_outputs();
    change(elements(copies, n));
    entry(entry(audit_.outputs, spec(outputs_[n]).name), name) = judge(copies);
  }

  // Both values of an undecided answer are right, so a change of those alone is no mutation.
  [[nodiscard]] bool changes_only_undecided_answers(const Copies& mutated) const {
    bool only_those = true;
    prepared_.for_each_part(PreparedProblem::Order::any, [&](Part part) {
      for (std::size_t n = 0; n < outputs_.size(); ++n) {
        const BufferSpec& output = spec(outputs_[n]);
        const std::uint8_t* rules = prepared_.expected(outputs_[n]).rule;
        const std::size_t size = output.element_bytes();
        for (std::size_t i = part.first(output.count); only_those && i < part.end(output.count);
             ++i) {
          only_those =
              (rules[i] & GH_RULE_UNDECIDED) != 0 ||
              std::memcmp(mutated[n].data() + i * size, right_[n].data() + i * size, size) == 0;
        }
      }
    });
    return only_those;
  }

  // Leaves the right outputs in place.
  Finding judge(const Copies& mutated) {
    const auto same_bytes = [](const HostMemory& a, const HostMemory& b) {
      return a.bytes().empty() || std::memcmp(a.data(), b.data(), a.bytes().size()) == 0;
    };
    if (std::ranges::equal(mutated, right_, same_bytes)) return Finding::unchanged;

    write_outputs(mutated);
    Finding finding = Finding::accepted;
    Outcome unused;
    OutputChecker checker{
        prepared_,           workspace_, backend_, prepared_.problem().spec().depth_limit,
        ready_.arithmetic(), unused};
    try {
      checker.check(finite_poison);
    } catch (const CaseFailure&) {
      finding = Finding::rejected;
    }
    write_outputs(right_);
    return finding == Finding::accepted && changes_only_undecided_answers(mutated)
               ? Finding::unchanged
               : finding;
  }

  const PreparedProblem& prepared_;
  Backend& backend_;
  Workspace workspace_;
  ReadyVariant ready_;
  std::vector<std::size_t> inputs_;   // the largest first
  std::vector<std::size_t> outputs_;  // without the exempt ones
  Copies right_;
  Audit audit_;
};

}  // namespace

Audit audit_problem(const Job& job, const LoadedVariant& variant, const PreparedProblem& prepared,
                    Backend& backend) {
  return Auditor{job, variant, prepared, backend}.run();
}

}  // namespace gpuharness
