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
#include "harness/report/records.hpp"

namespace gpuharness {

// The larger of each error and the looser allowance; the counts add up.
Accuracy combined(const Accuracy& a, const Accuracy& b);

// "[4096]", or "[2, 0, 17]".
std::string spell_index(const BufferSpec& buffer, std::size_t flat);

struct Judging {
  const BufferSpec& buffer;
  const gh_expected& expected;
  std::optional<std::uint64_t> depth;  // the variant's
  std::byte poison;                    // what the buffer was filled with
  // For a sampled output, a byte for each element, kept between launches: the poison that the
  // element last held, or zero. An unstated element that holds two poisons in turn is unwritten.
  std::byte* poison_seen = nullptr;
};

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

  Accuracy accuracy;
  Answers answers;
  std::array<std::uint64_t, static_cast<std::size_t>(Flaw::none)> flaws{};
  std::vector<std::uint64_t> flaws_by_part;  // see WrongElements
  std::vector<Element> worst;                // worst first; among equals, the lowest index
};

class Comparison {
 public:
  explicit Comparison(const Judging& judging) : judging_{judging} {}

  // Judges a stretch of the output, on all cores.
  void add(std::size_t offset_bytes, std::span<const std::byte> data);

  [[nodiscard]] const BufferSpec& buffer() const { return judging_.buffer; }
  [[nodiscard]] Accuracy accuracy() const;
  [[nodiscard]] std::optional<CaseFailure> failure() const;
  [[nodiscard]] WrongElements wrong_elements() const;

  // The counts of an output of answers. Empty for any other.
  [[nodiscard]] Named<double> metrics() const;

 private:
  Judging judging_;
  Tally tally_;
};

}  // namespace gpuharness
