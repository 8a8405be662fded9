// What a reference uses to state each output element and the error that it may have.
#pragma once

#include <cstdint>
#include <cstdio>
#include <limits>
#include <span>
#include <type_traits>

#include "gpuharness/abi.h"
#include "gpuharness/buffer.hpp"
#include "gpuharness/random.hpp"

namespace gh {

// The relative error that `count` roundings in T can build up: ku / (1 - ku).
template <class T>
constexpr double roundings(double count) {
  const double first_order = count * std::numeric_limits<T>::epsilon() / 2;
  return first_order / (1 - first_order);
}

// Different elements may be stated from different threads.
class Reference {
 public:
  explicit Reference(const gh_reference& abi) : abi_{abi} {}

  template <class T>
  std::span<const T> operator[](Input<T> input) const {
    return {static_cast<const T*>(abi_.buffers[input.index]), input.count};
  }

  template <class T>
  std::span<const T> operator[](const InOut<T>& inout) const {
    return (*this)[inout.before];
  }

  template <class T>
  void expect(Output<T> output, std::size_t i, double value, double allowed) const {
    state_real(output, i, value, GH_RULE_ALLOWED).allowed[i] = allowed;
  }

  // For a sum whose terms' absolute values add up to `magnitude`. The error allowed is
  // roundings<T>(depth + 1) * magnitude + further: each variant declares its depth, and the one
  // rounding more is that of `value` itself.
  template <class T>
  void expect_sum(Output<T> output, std::size_t i, double value, double magnitude,
                  double further = 0) const {
    const int rule = GH_RULE_MAGNITUDE | (further != 0 ? GH_RULE_ALLOWED : 0);
    gh_expected& expected = state_real(output, i, value, rule);
    expected.magnitude[i] = magnitude;
    if (further != 0) expected.allowed[i] = further;
  }

  // The same bits, except that any NaN matches any NaN.
  template <class T>
  void expect_bits(Output<T> output, std::size_t i, std::type_identity_t<T> value) const {
    using Stored = std::conditional_t<std::is_integral_v<T>, T, double>;
    gh_expected& expected = *abi_.expected[output.index];
    static_cast<Stored*>(expected.value)[i] = value;
    expected.rule[i] = GH_RULE_VALUE | GH_RULE_SAME_BITS;
  }

  // For an integer that says no with zero, and yes with any other value.
  template <class T>
  void expect_answer(Output<T> output, std::size_t i, bool answer) const {
    state_answer(output, i, answer, 0);
  }

  // For an answer that rounding may turn either way. Both pass; a dump shows `exact_answer`.
  template <class T>
  void expect_undecided(Output<T> output, std::size_t i, bool exact_answer) const {
    state_answer(output, i, exact_answer, GH_RULE_UNDECIDED);
  }

  // Names the answers in messages, and in the metrics false_YES, false_NO and YES_share.
  template <class T>
  void name_answers(Output<T> output, const char* yes, const char* no) const {
    gh_expected& expected = *abi_.expected[output.index];
    std::snprintf(expected.yes, sizeof expected.yes, "%s", yes);
    std::snprintf(expected.no, sizeof expected.no, "%s", no);
  }

  // Lets elements go unstated: they need only be written and finite. Otherwise an unstated element
  // is an error in the reference.
  template <class T>
  void sampled(Output<T> output) const {
    abi_.expected[output.index]->flags |= GH_EXPECTED_SAMPLED;
  }

  // For an output that a review judges by statistics. It is sampled, and exempt from the audit.
  template <class T>
  void statistical(Output<T> output) const {
    abi_.expected[output.index]->flags |= GH_EXPECTED_SAMPLED | GH_EXPECTED_STATISTICAL;
  }

  // Says that the allowances are estimates rather than bounds.
  template <class T>
  void estimated(Output<T> output) const {
    abi_.expected[output.index]->flags |= GH_EXPECTED_ESTIMATED;
  }

  // For choosing a sample, or perturbing a rerun.
  template <class T>
  [[nodiscard]] Random random(Output<T> output, std::uint64_t position = 0) const {
    return {*abi_.random, output.index, position};
  }

  // A figure of the problem, which every variant's record repeats.
  void metric(const char* name, double value) const { abi_.metric(abi_.context, name, value); }

 private:
  template <class T>
  gh_expected& state_real(Output<T> output, std::size_t i, double value, int rule) const {
    static_assert(std::is_floating_point_v<T>, "integers are exact: use expect_bits");
    gh_expected& expected = *abi_.expected[output.index];
    static_cast<double*>(expected.value)[i] = value;
    expected.rule[i] = static_cast<std::uint8_t>(GH_RULE_VALUE | rule);
    return expected;
  }

  template <class T>
  void state_answer(Output<T> output, std::size_t i, bool answer, int rule) const {
    static_assert(std::is_integral_v<T>, "an answer is an integer");
    gh_expected& expected = *abi_.expected[output.index];
    static_cast<T*>(expected.value)[i] = answer ? 1 : 0;
    expected.rule[i] = static_cast<std::uint8_t>(GH_RULE_VALUE | GH_RULE_ANSWER | rule);
  }

  const gh_reference& abi_;
};

// A look at a variant's whole output, for figures and checks that no single element carries.
// Throwing fails the case.
class Review {
 public:
  explicit Review(const gh_review& abi) : abi_{abi} {}

  template <class T, bool is_output>
  std::span<const T> operator[](Handle<T, is_output> buffer) const {
    return {static_cast<const T*>(abi_.buffers[buffer.index]), buffer.count};
  }

  void metric(const char* name, double value) const { abi_.metric(abi_.context, name, value); }

 private:
  const gh_review& abi_;
};

}  // namespace gh
