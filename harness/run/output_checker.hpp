// Judges the outputs of a case's launches, one launch after another.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "harness/run/prepared_problem.hpp"
#include "harness/validate/comparison.hpp"

namespace gpuharness {

class OutputChecker {
 public:
  // Keeps the outcome's accuracy and metrics up to date, also when a check throws.
  OutputChecker(const PreparedProblem& prepared, const Workspace& workspace, Backend& backend,
                std::optional<std::uint64_t> depth, Outcome& outcome);

  // Throws CaseFailure. Outputs with the digests of ones that have passed are not read again.
  void check(std::byte poison);

  // Whether the outputs have the bits of ones that have passed.
  [[nodiscard]] bool has_passed() const { return passed_.contains(workspace_.output_digest()); }
  // How many outputs that differ in their bits have passed.
  [[nodiscard]] std::size_t distinct_results() const { return passed_.size(); }

 private:
  [[nodiscard]] std::vector<Comparison> compare_elements(std::byte poison) const;
  void compare(std::byte poison);
  void review();

  const PreparedProblem& prepared_;
  const Workspace& workspace_;
  Backend& backend_;
  std::optional<std::uint64_t> depth_;
  Outcome& outcome_;
  std::vector<std::size_t> outputs_;
  std::vector<HostMemory> poison_seen_;  // by buffer index, for sampled outputs
  std::set<std::uint64_t> passed_;       // digests
};

}  // namespace gpuharness
