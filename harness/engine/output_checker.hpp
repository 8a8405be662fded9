// Judges the outputs of a case's launches, one launch after another.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "harness/engine/prepared_problem.hpp"
#include "harness/validate/comparison.hpp"

namespace gpuharness {

class OutputChecker {
 public:
  // Keeps the outcome's accuracy and metrics up to date, also when a check throws.
  OutputChecker(const PreparedProblem& prepared, const Workspace& workspace, Backend& backend,
                std::optional<std::uint64_t> depth, const gh::Arithmetic& arithmetic,
                Outcome& outcome);

  // Throws CaseFailure. Outputs with the digests of ones that have passed are not read again. At
  // the last chance, an element that has held the poison in every launch fails as never written.
  void check(std::byte poison, bool is_last_chance = false);
  // The same verdict, but it stops at the first wrong element, so the outcome's figures are
  // complete only after a pass.
  [[nodiscard]] bool passes(std::byte poison, bool is_last_chance = false);

  // Whether some element, for which the poison is a legal value, has held it in every launch so
  // far.
  [[nodiscard]] bool may_be_unwritten() const { return may_be_unwritten_; }
  // Whether a launch has written an element that must stay untouched.
  [[nodiscard]] bool has_touched() const { return has_touched_; }
  // Whether zeros would pass for each output, from the last comparison. This may run the review.
  [[nodiscard]] Named<ZeroCheck> zero_check() const;

  // Whether the outputs have the bits of ones that have passed.
  [[nodiscard]] bool has_passed() const { return passed_.contains(workspace_.output_digest()); }
  [[nodiscard]] const std::set<std::uint64_t>& passed_digests() const { return passed_; }
  void add_passed(const std::vector<std::uint64_t>& digests) {
    passed_.insert(digests.begin(), digests.end());
  }

 private:
  // Whether the digest of the last launch can be compared with those that have passed.
  [[nodiscard]] bool is_comparable() const;
  [[nodiscard]] std::vector<Comparison> compare_elements(std::byte poison,
                                                         bool is_last_chance) const;
  void compare(std::byte poison, bool is_last_chance);
  // Returns whether another variant has passed with the same bits.
  bool adopt_verdict(const SharedVerdict::Key& key);
  void refuse_empty_check() const;
  // Runs the operation's review, with zeros in place of the output `zeroed`.
  void review(Named<double>& metrics, std::optional<std::size_t> zeroed = std::nullopt) const;

  const PreparedProblem& prepared_;
  const Workspace& workspace_;
  Backend& backend_;
  std::optional<std::uint64_t> depth_;
  gh::Arithmetic arithmetic_;
  Outcome& outcome_;
  std::vector<std::size_t> outputs_;
  std::vector<HostMemory> written_;    // in the order of `outputs_`: see WrittenElements
  std::vector<ZeroCheck> zero_check_;  // likewise
  bool may_be_unwritten_ = false;
  bool has_unused_elements_ = false;
  bool has_touched_ = false;
  bool uses_depth_ = false;
  bool stops_at_a_flaw_ = false;
  std::set<std::uint64_t> passed_;
};

}  // namespace gpuharness
