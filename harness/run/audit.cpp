#include "harness/run/audit.hpp"

#include <algorithm>
#include <cstring>

#include "harness/common/errors.hpp"
#include "harness/run/output_checker.hpp"
#include "harness/run/ready_variant.hpp"
#include "harness/validate/spoiling.hpp"

namespace gpuharness {
namespace {

class Auditor {
 public:
  Auditor(const Job& job, const Variant& variant, const PreparedProblem& prepared, Backend& backend)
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
    std::ranges::stable_sort(outputs_, larger);
  }

  Audit run() {
    if (outputs_.empty()) return audit_;
    const Copies for_other_inputs = launch(prepared_.rehearsal_inputs(), false);
    const Copies without_an_item = launch(prepared_.inputs(), true);
    right_ = launch(prepared_.inputs(), false);

    spoil("zeros", outputs_.size(), zero_all);
    Copies copies = read_outputs();
    for (std::size_t n = 0; n < outputs_.size() && !inputs_.empty(); ++n) {
      copy_through(input(source_of(outputs_[n])), elements(copies, n));
    }
    judge("input_copied", copies);
    judge("other_seed", for_other_inputs);
    judge("input_item_lost", without_an_item);
    spoil("element_lost", 1, zero_typical_element);
    spoil("swapped", 1, swap_neighbours);
    spoil("shifted", outputs_.size(), shift_by_one);
    spoil("half_precision", outputs_.size(), round_to_half_precision);
    spoil("scaled", outputs_.size(), scale_by_a_thousandth);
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

  Copies launch(const InputSet& inputs, bool loses_an_item) {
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

  // Spoils so many of the outputs, the largest first.
  void spoil(const char* name, std::size_t count, void (*change)(const Elements&)) {
    const Copies copies = read_outputs();
    for (std::size_t n = 0; n < count; ++n) change(elements(copies, n));
    judge(name, copies);
  }

  // Leaves the right outputs in place.
  void judge(const char* name, const Copies& spoiled) {
    const auto same_bytes = [](const HostMemory& a, const HostMemory& b) {
      return a.bytes().empty() || std::memcmp(a.data(), b.data(), a.bytes().size()) == 0;
    };
    Finding& finding = entry(audit_.findings, name);
    finding = Finding::unchanged;
    if (std::ranges::equal(spoiled, right_, same_bytes)) return;

    write_outputs(spoiled);
    Outcome unused;
    OutputChecker checker{prepared_, workspace_, backend_, prepared_.problem().spec().depth_limit,
                          unused};
    try {
      checker.check(finite_poison);
      finding = Finding::accepted;
    } catch (const CaseFailure&) {
      finding = Finding::rejected;
    }
    write_outputs(right_);
  }

  const PreparedProblem& prepared_;
  Backend& backend_;
  Workspace workspace_;
  ReadyVariant ready_;
  std::vector<std::size_t> inputs_;   // the largest first
  std::vector<std::size_t> outputs_;  // likewise, without the exempt ones
  Copies right_;
  Audit audit_;
};

}  // namespace

Audit audit_problem(const Job& job, const Variant& variant, const PreparedProblem& prepared,
                    Backend& backend) {
  return Auditor{job, variant, prepared, backend}.run();
}

}  // namespace gpuharness
