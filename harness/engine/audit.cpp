#include "harness/engine/audit.hpp"

#include <algorithm>
#include <cstring>

#include "harness/common/errors.hpp"
#include "harness/engine/output_checker.hpp"
#include "harness/engine/ready_variant.hpp"
#include "harness/validate/mutations.hpp"
#include "harness/validate/padding.hpp"
#include "harness/validate/rules.hpp"

namespace gpuharness {
namespace {

// An interval of more than two integers is a loose tolerance, and not a tie.
bool has_several_right_answers(const gh_expected& expected, std::size_t i) {
  if (is_interval(expected.rule[i])) return expected.allowed[i] <= 1;
  return (expected.rule[i] & GH_RULE_UNDECIDED) != 0;
}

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
    find_used_ranges();
    for (std::size_t n = 0; n < outputs_.size(); ++n) {
      const HostMemory used = used_elements(without_an_item, n);
      parallel_copy(without_an_item[n].data(), right_[n].bytes());
      put_used_elements(used, without_an_item, n);
    }

    entry(audit_.findings, "input_item_lost") = judge(without_an_item);
    for (std::size_t n = 0; n < outputs_.size(); ++n) {
      if (used_[n].empty()) continue;
      mutate(n, "zeros", zero_all);
      mutate(n, "input_copied", [&](const Elements& output) {
        if (inputs_.empty()) return;
        const std::size_t source = source_of(outputs_[n]);
        const HostMemory rows = without_padding(spec(source), input(source).bytes);
        copy_through({spec(source).layout.type, rows.bytes()}, output);
      });
      mutate(n, "other_seed", [&](const Elements& output) {
        parallel_copy(output.bytes.data(), used_elements(for_other_inputs, n).bytes());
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

  // Mutations leave alone the elements that must stay untouched or may hold anything. A change to
  // those would be rejected or accepted whatever the tolerance is, and so would show nothing.
  void find_used_ranges() {
    used_.resize(outputs_.size());
    prepared_.for_each_part(PreparedProblem::Order::ascending, [&](Part part) {
      for (std::size_t n = 0; n < outputs_.size(); ++n) {
        const std::uint8_t* rules = prepared_.expected(outputs_[n]).rule;
        const IndexRange range = part.range(spec(outputs_[n]).count);
        for (std::size_t i = range.first; i < range.end; ++i) {
          if (is_unused(rules[i])) continue;
          if (used_[n].empty() || used_[n].back().end != i) used_[n].push_back({i, i});
          ++used_[n].back().end;
        }
      }
    });
  }

  // The used elements of output n, with nothing between them.
  [[nodiscard]] HostMemory used_elements(const Copies& copies, std::size_t n) const {
    const std::size_t size = spec(outputs_[n]).element_bytes();
    std::size_t count = 0;
    for (const IndexRange range : used_[n]) count += range.size();
    HostMemory used{count * size};
    std::byte* next = used.data();
    for (const IndexRange range : used_[n])
      next = std::copy_n(copies[n].data() + range.first * size, range.size() * size, next);
    return used;
  }

  void put_used_elements(const HostMemory& used, const Copies& copies, std::size_t n) const {
    const std::size_t size = spec(outputs_[n]).element_bytes();
    const std::byte* next = used.data();
    for (const IndexRange range : used_[n]) {
      std::copy_n(next, range.size() * size, copies[n].data() + range.first * size);
      next += range.size() * size;
    }
  }

  // The input that the output overwrites, or else one of its size, or else the largest.
  [[nodiscard]] std::size_t source_of(std::size_t output) const {
    const auto alike = std::ranges::find(inputs_, spec(output).count,
                                         [&](std::size_t buffer) { return spec(buffer).count; });
    return spec(output).overwrites.value_or(alike == inputs_.end() ? inputs_.front() : *alike);
  }

  // Zeroes one element of the largest input that is not constant.
  void lose_an_input_item() {
    for (const std::size_t buffer : inputs_) {
      if (spec(buffer).is_constant) continue;
      const std::size_t size = spec(buffer).element_bytes();
      if (auto item = typical_element(input(buffer))) {
        while (*item > 0 && spec(buffer).is_padding(*item)) --*item;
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
    const HostMemory used = used_elements(copies, n);
    change({spec(outputs_[n]).layout.type, used.bytes()});
    put_used_elements(used, copies, n);
    entry(entry(audit_.outputs, spec(outputs_[n]).name), name) = judge(copies);
  }

  [[nodiscard]] std::map<std::size_t, ArrangedOutput> arranged(const Copies& copies,
                                                               Part part) const {
    return arrange_outputs(
        prepared_.buffers(), prepared_.expected_outputs(), part, [&](std::size_t i) {
          const auto n =
              static_cast<std::size_t>(std::ranges::find(outputs_, i) - outputs_.begin());
          HostMemory copy = workspace_.host_copy(i);
          if (n < copies.size()) parallel_copy(copy.data(), copies[n].bytes());
          return copy;
        });
  }

  // Whether outputs that have passed differ from the right ones only in ways that the reference
  // calls right: in a free order, or in the choice among several right answers.
  [[nodiscard]] bool is_another_right_answer(const Copies& mutated) const {
    bool is_right = true;
    prepared_.for_each_part(PreparedProblem::Order::any, [&](Part part) {
      const auto ours = arranged(mutated, part);
      const auto theirs = arranged(right_, part);
      for (std::size_t n = 0; n < outputs_.size(); ++n) {
        const std::size_t output = outputs_[n];
        const std::byte* a = (ours.contains(output) ? ours.at(output).data : mutated[n]).data();
        const std::byte* b = (theirs.contains(output) ? theirs.at(output).data : right_[n]).data();
        const std::size_t size = spec(output).element_bytes();
        const IndexRange range = part.range(spec(output).count);
        for (std::size_t i = range.first; is_right && i < range.end; ++i) {
          is_right = has_several_right_answers(prepared_.expected(output), i) ||
                     std::memcmp(a + i * size, b + i * size, size) == 0;
        }
      }
    });
    return is_right;
  }

  // Checks the mutated outputs, and then puts the right ones back.
  Finding judge(const Copies& mutated) {
    const auto same_bytes = [](const HostMemory& a, const HostMemory& b) {
      return a.bytes().empty() || std::memcmp(a.data(), b.data(), a.bytes().size()) == 0;
    };
    if (std::ranges::equal(mutated, right_, same_bytes)) return Finding::unchanged;

    write_outputs(mutated);
    Outcome unused;
    OutputChecker checker{
        prepared_,           workspace_, backend_, prepared_.problem().spec().depth_limit,
        ready_.arithmetic(), unused};
    const bool passes = checker.passes(finite_poison);
    write_outputs(right_);
    if (!passes) return Finding::rejected;
    return is_another_right_answer(mutated) ? Finding::unchanged : Finding::accepted;
  }

  const PreparedProblem& prepared_;
  Backend& backend_;
  Workspace workspace_;
  ReadyVariant ready_;
  std::vector<std::size_t> inputs_;   // the largest first
  std::vector<std::size_t> outputs_;  // without the exempt ones
  Copies right_;
  std::vector<std::vector<IndexRange>> used_;  // in the order of `outputs_`
  Audit audit_;
};

}  // namespace

Audit audit_problem(const Job& job, const LoadedVariant& variant, const PreparedProblem& prepared,
                    Backend& backend) {
  return Auditor{job, variant, prepared, backend}.run();
}

}  // namespace gpuharness
