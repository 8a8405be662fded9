// Judges every element of one output against what the reference stated for it.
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

namespace gpuharness {

// The larger of each error and the looser allowance; the counts add up.
Accuracy combined(const Accuracy& a, const Accuracy& b);

// "[4096]", or "[2, 0, 17]".
std::string spell_index(const BufferSpec& buffer, std::size_t flat);

// Checked launches fill their outputs with different poisons. An element that cannot be judged by
// its value is unwritten only if it holds the poison in every launch.
struct WrittenElements {
  std::byte* flags =
      nullptr;  // one for each element, kept between launches: set once it was written
  bool is_last_chance = false;
};

struct Judging {
  const BufferSpec& buffer;
  const gh_expected& expected;
  std::optional<std::uint64_t> depth;  // the variant's
  std::byte poison;                    // what the buffer was filled with
  WrittenElements written;
  bool are_inputs_random = false;  // so that the statistical bounds hold
  // On an input set, an element is left unchecked where the reference has no finite answer.
  bool skips_undefined = false;
  double slack = 0;  // see slack.hpp
};

// Whether the check would notice that an output was all zeros. The first three are in order of
// sharpness.
enum class Sight : std::uint8_t { answer_is_zero, blind, sees, all_undecided };

constexpr auto words_of(Sight /*unused*/) {
  return std::array{"answer_is_zero", "blind", "sees", "all_undecided"};
}

// In order of precedence, when a buffer has several.
enum class Flaw : std::uint8_t {
  unstated,
  bad_allowance,
  no_depth,
  never_written,
  not_finite,
  false_yes,
  false_no,
  wrong,
  sign_of_zero,
  none
};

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
    std::uint64_t yes = 0;  // as the variant says
  };

  // Of each error beyond its bias, over its predicted deviation.
  struct Deviations {
    std::uint64_t count = 0;
    double squares = 0;
    double neighbour_products = 0;
  };

  Accuracy accuracy;
  Answers answers;
  Deviations deviations;
  Sight sight = Sight::answer_is_zero;
  std::uint64_t undecided_reals = 0;  // which are left unchecked
  std::uint64_t maybe_unwritten = 0;
  std::array<std::uint64_t, static_cast<std::size_t>(Flaw::none)> flaws{};
  std::vector<std::uint64_t> flaws_by_part;  // see WrongElements
  std::vector<Element> worst;                // worst first; among equals, the lowest index
};

class Comparison {
 public:
  explicit Comparison(const Judging& judging) : judging_{judging} {}

  // Judges a stretch of the output, on all cores.
  void add(std::size_t offset_bytes, std::span<const std::byte> data);
  // Each part of a large output has its own.
  void set_slack(double slack) { judging_.slack = slack; }

  [[nodiscard]] const BufferSpec& buffer() const { return judging_.buffer; }
  [[nodiscard]] Accuracy accuracy() const;
  [[nodiscard]] std::optional<CaseFailure> failure() const;
  [[nodiscard]] Sight sight() const;
  // Whether some element has held the poison in every launch so far.
  [[nodiscard]] bool may_be_unwritten() const { return tally_.maybe_unwritten > 0; }
  [[nodiscard]] WrongElements wrong_elements() const;

  // The counts of an output of answers, or of undecided reals. Empty for any other.
  [[nodiscard]] Named<double> metrics() const;

 private:
  [[nodiscard]] std::optional<double> rms_ratio() const;
  [[nodiscard]] std::optional<CaseFailure> rms_failure() const;

  Judging judging_;
  Tally tally_;
};

}  // namespace gpuharness
