// A problem with its inputs and the reference's answer, made once for all its variants.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "gpuharness/arithmetic.hpp"
#include "harness/backend/backend.hpp"
#include "harness/engine/given_outputs.hpp"
#include "harness/engine/problem_inputs.hpp"
#include "harness/engine/reference_call.hpp"
#include "harness/engine/shared_verdict.hpp"
#include "harness/loader/problem.hpp"
#include "harness/validate/arrangement.hpp"
#include "harness/validate/expectation.hpp"
#include "harness/validate/workspace.hpp"

namespace gpuharness {

class PreparedProblem {
 public:
  // Makes the inputs. Throws CaseFailure, before it takes any memory, if the host or the backend
  // has too little, and Unsupported if the input set does not apply. The cache may be null.
  PreparedProblem(Problem problem, const InputChoice& choice, const Backend& backend,
                  const ReferenceCache* cache);

  // Whether the buffer is an output that neither a file nor give_output has given values.
  [[nodiscard]] bool needs_expected_values(std::size_t buffer) const {
    return buffers()[buffer].is_output && !given_[buffer];
  }
  // Whether that holds for any buffer.
  [[nodiscard]] bool needs_expected_values() const;
  // The values have the output's own type, and replace the reference's.
  void give_output(std::size_t output, HostMemory values);

  // Runs the reference, unless it has run. Throws Unsupported if it overflows on the input set.
  void state_outputs();

  // The tolerances are from now on those of this arithmetic. Returns whether the reference has to
  // run for that: it need not if it has run and did not use the declaration.
  bool judge_by(const gh::Arithmetic& arithmetic) const;
  [[nodiscard]] bool follows_arithmetic() const { return remarks_.used_arithmetic != 0; }

  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] const InputChoice& choice() const { return choice_; }
  [[nodiscard]] const std::vector<BufferSpec>& buffers() const { return problem_.spec().buffers; }
  [[nodiscard]] const InputData& inputs() const { return inputs_.data; }
  [[nodiscard]] const ProblemInputs& input_facts() const { return inputs_; }

  // Other data for an unchecked launch: whatever a variant keeps from that launch is wrong for the
  // next. The constants are not among them. They are made when they are first asked for.
  [[nodiscard]] const InputData& decoy_inputs() const;
  // Drops them if they are large, until they are asked for again. Returns whether it did.
  bool spare_decoy_inputs() const;

  // A large problem's outputs are stated a part at a time. This runs the reference as often as it
  // must, and calls `visit` while each part is there.
  enum class Order : std::uint8_t { any, ascending };
  void for_each_part(Order order, const std::function<void(Part)>& visit) const;

  // It stays at one address, and holds the part that was stated last.
  [[nodiscard]] const gh_expected& expected(std::size_t output) const {
    return expectations_.at(output)->abi();
  }
  // Likewise. See slack.hpp.
  [[nodiscard]] double slack(std::size_t output) const { return slack_.at(output); }
  [[nodiscard]] ExpectedOutputs expected_outputs() const;
  [[nodiscard]] const Named<double>& metrics() const { return remarks_.metrics; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return remarks_.notes; }
  // Whether the cache has answered any call of the reference.
  [[nodiscard]] bool is_cached() const { return remarks_.is_cached; }
  [[nodiscard]] const ReferenceCache* cache() const { return cache_; }
  [[nodiscard]] std::vector<SharedVerdict>& verdicts() const { return verdicts_; }

 private:
  [[nodiscard]] Expectations blank_expectations(std::size_t part) const;
  void restate(std::size_t part) const;
  void state_ranges(const std::vector<IndexRange>& wanted) const;
  void run_reference(const std::vector<const void*>& inputs, const Expectations& into,
                     bool is_perturbed) const;
  [[nodiscard]] Expectations state_for_perturbed_inputs(std::size_t part) const;
  void fit_to_input_set(std::size_t part) const;

  Problem problem_;
  InputChoice choice_;
  const ReferenceCache* cache_;
  std::size_t parts_;
  ProblemInputs inputs_;
  GivenOutputs given_;
  mutable InputData decoy_inputs_;
  Expectations expectations_;
  mutable std::optional<std::size_t> stated_;  // the part that they hold
  mutable gh::Arithmetic arithmetic_;
  mutable std::vector<double> slack_;
  mutable ReferenceRemarks remarks_;
  mutable std::vector<SharedVerdict> verdicts_;
};

}  // namespace gpuharness
