// Compares every element of one output with what the reference stated for it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpuharness/abi.h"
#include "harness/common/errors.hpp"
#include "harness/loader/problem.hpp"
#include "harness/results/records.hpp"
#include "harness/validate/arrangement.hpp"
#include "harness/validate/error_locator.hpp"
#include "harness/validate/error_sizes.hpp"

namespace gpuharness {

// Takes the larger of each error and the looser kind of tolerance, and adds the counts.
Accuracy combined(const Accuracy& a, const Accuracy& b);

// Formats a flat index in the buffer's shape: "[4096]", or "[2, 0, 17]".
std::string spell_index(const BufferSpec& buffer, std::size_t flat);

// Checked launches fill their outputs with different poisons. Where the poison is a legal value, an
// element counts as unwritten only if it holds the poison after every launch.
struct WrittenElements {
  std::byte* flags = nullptr;   // one for each element, set once any launch has written it
  bool is_last_chance = false;  // no further launch will try another poison
};

// What the comparison of one output needs to know.
struct Judging {
  const BufferSpec& buffer;
  const gh_expected& expected;
  std::optional<std::uint64_t> depth;  // of the variant's sums
  std::byte poison;                    // what the buffer was filled with
  WrittenElements written;
  bool are_inputs_random = false;  // the statistical bounds hold only if they are
  // On an input set, an element is left unchecked where the reference has no finite answer.
  bool skips_undefined = false;
  double slack = 0;  // see slack.hpp
  // What an untouched element holds: the input that the output overwrites, or else this byte.
  const std::byte* overwritten = nullptr;
  std::byte fill = poison;
  bool stops_at_a_flaw = false;              // then only the verdict is right, and not the counts
  const ArrangedOutput* arranged = nullptr;  // set if the data comes from there
};

// What the check would make of an output of zeros. Of the first three, an output has the last that
// any of its elements has. With `zeros_pass`, zeros would pass although they are wrong.
enum class ZeroCheck : std::uint8_t { answer_is_zero, zeros_pass, zeros_fail, all_undecided };

constexpr auto words_of(ZeroCheck /*unused*/) {
  return std::array{"answer_is_zero", "zeros_pass", "zeros_fail", "all_undecided"};
}

// What is wrong with an element. If an output has several flaws, the first of these is reported.
enum class Flaw : std::uint8_t {
  unstated,
  bad_tolerance,
  no_depth,
  never_written,
  touched,
  not_finite,
  false_yes,
  false_no,
  repeated,
  wrong,
  sign_of_zero,
  none
};

// The counts and the worst elements of the range that has been compared.
struct Tally {
  struct Element {
    Flaw flaw;
    double bound_used;
    std::size_t index;
    std::string text;
  };

  struct Answers {
    std::uint64_t checked = 0;
    std::uint64_t undecided = 0;
    std::uint64_t yes = 0;  // in the variant's output
  };

  Accuracy accuracy;
  Answers answers;
  Deviations deviations;
  ZeroCheck zero_check = ZeroCheck::answer_is_zero;
  std::uint64_t maybe_unwritten = 0;
  std::array<std::uint64_t, static_cast<std::size_t>(Flaw::none)> flaws{};
  std::uint64_t unbounded = 0;  // elements that are left unchecked for lack of a bound
  std::uint64_t valued = 0;     // elements that were checked against a value
  std::uint64_t unused = 0;     // elements that must stay untouched, or may hold anything
  std::uint8_t rules = 0;       // the union of the elements' rules
  std::vector<Element> worst;   // worst first; among equals, the lowest index
};

class Comparison {
 public:
  explicit Comparison(const Judging& judging) : judging_{judging} {}

  // Compares a range of the output, on all cores.
  void add(std::size_t offset_bytes, std::span<const std::byte> data);
  // The same for a part of an output that had to be arranged.
  void add(const ArrangedOutput& arranged, Part part);
  // Each part of a large output has its own slack.
  void set_slack(double slack) { judging_.slack = slack; }

  [[nodiscard]] const BufferSpec& buffer() const { return judging_.buffer; }
  [[nodiscard]] Accuracy accuracy() const;
  [[nodiscard]] std::optional<CaseFailure> failure() const;
  [[nodiscard]] ZeroCheck zero_check() const;
  // Whether some element has held the poison in every launch so far.
  [[nodiscard]] bool may_be_unwritten() const { return tally_.maybe_unwritten > 0; }
  [[nodiscard]] bool has_unused_elements() const { return tally_.unused > 0; }
  [[nodiscard]] bool uses_depth() const { return (tally_.rules & GH_RULE_MAGNITUDE) != 0; }
  [[nodiscard]] bool has_flaw(Flaw flaw) const {
    return tally_.flaws.at(static_cast<std::size_t>(flaw)) > 0;
  }
  [[nodiscard]] WrongElements wrong_elements() const;

  // The counts of yes-or-no answers, or of elements whose error has no bound. Otherwise empty.
  [[nodiscard]] Named<double> metrics() const;

 private:
  [[nodiscard]] std::optional<double> rms_ratio() const;
  [[nodiscard]] std::optional<CaseFailure> rms_failure() const;

  Judging judging_;
  Tally tally_;
  std::optional<ErrorLocator> locator_;  // made when the first wrong element is found
};

}  // namespace gpuharness
