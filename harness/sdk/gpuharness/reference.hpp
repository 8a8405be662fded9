// What a reference uses to state each output element and the error that it may have.
#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "gpuharness/abi.h"
#include "gpuharness/buffer.hpp"
#include "gpuharness/error_bound.hpp"
#include "gpuharness/fourier.hpp"
#include "gpuharness/input_set.hpp"
#include "gpuharness/parallel.hpp"
#include "gpuharness/random.hpp"
#include "gpuharness/review.hpp"
#include "gpuharness/right_answers.hpp"
#include "gpuharness/sums.hpp"
#include "gpuharness/tracked.hpp"
#include "gpuharness/tracked_sums.hpp"

namespace gh {

// The error may be absolute + relative * |value|.
struct Closeness {
  double relative = 0;
  double absolute = 0;
};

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
  std::span<const T> operator[](Output<T> /*output*/) const {
    static_assert(detail::never<T>, "a reference cannot read an output: it states it, with expect");
    return {};
  }

  // Large outputs are stated in parts, with a run of the reference for each. Stating an element
  // that is not wanted has no effect, so asking first only saves time.
  template <class T, bool is_output>
  [[nodiscard]] bool wants(Handle<T, is_output> output, std::size_t i) const {
    if (i >= output.count) [[unlikely]] {
      refuse_index(i, output.count);
    }
    const gh_expected& expected = expected_of(output);
    return i >= expected.unwanted_before && output.count - i > expected.unwanted_after;
  }

  [[nodiscard]] InputSet input_set() const { return static_cast<InputSet>(abi_.input_set); }

  // What the variant that will be judged declares, for an error model of your own.
  [[nodiscard]] static Arithmetic arithmetic() { return detail::declared_arithmetic(); }

  // The tolerance is the error that the value has tracked, and the rounding to the output's type.
  template <class T, bool is_output, class Working>
  void expect(Handle<T, is_output> output, std::size_t i, const Tracked<Working>& value) const {
    const bool is_decided = detail::close_calls.is_next_element_decided();
    if (!wants(output, i)) return;
    ErrorBound bound = value.bound();
    // The harness holds nearly equal inputs to the worst case alone, which would hide a variance
    // made in one pass. These are random around their mean, and the sums allow for the mean.
    if (input_set() == InputSet::shifted) bound.worst = bound.statistical();
    if (is_decided && value.is_bounded()) {
      state_bound(output, i, value.value(),
                  detail::after_storing<Working, T>(std::abs(value.value()), bound), 0);
    } else {
      state_real(output, i, value.value(), GH_RULE_UNDECIDED);
    }
  }

  // The tolerance is reported as chosen.
  template <class T, bool is_output>
  void expect_close(Handle<T, is_output> output, std::size_t i, Wide<T> value,
                    Closeness within) const {
    expect(output, i, value, within.absolute + within.relative * std::abs(value));
  }

  // The tolerance is reported as chosen, unless the output is declared derived or estimated.
  template <class T, bool is_output>
  void expect(Handle<T, is_output> output, std::size_t i, Wide<T> value, double allowed) const {
    if (!wants(output, i)) return;
    state_real(output, i, value, GH_RULE_ALLOWED).allowed[i] = allowed;
  }

  // For an error model that has a statistical bound beside its worst case.
  template <class T, bool is_output>
  void expect_within(Handle<T, is_output> output, std::size_t i, Wide<T> value,
                     const ErrorBound& bound) const {
    state_bound(output, i, value, bound, 0);
  }

  // The sum of a few terms, or just one, each of which passes through at most `count` roundings.
  // Working is the type of the arithmetic where that is not the output's.
  template <class Working = void, class T, bool is_output>
  void expect_elementwise(Handle<T, is_output> output, std::size_t i,
                          std::initializer_list<Wide<T>> items, double count) const {
    if (!wants(output, i)) return;
    using Computed = std::conditional_t<std::is_void_v<Working>, T, Working>;
    const auto [value, allowed] = detail::elementwise<Computed, T>(items, count);
    state_real(output, i, value, GH_RULE_ALLOWED | GH_RULE_COUNTED).allowed[i] = allowed;
  }

  // items[0] + items[stride] + ... Working is the type of the accumulator. By default that is the
  // output's type, and float for a 16-bit output.
  template <class Working = void, class T, bool is_output, class U>
  void expect_total(Handle<T, is_output> output, std::size_t i, std::span<U> items,
                    SumOptions options = {}) const {
    const auto terms = detail::terms_of(items, options);
    if (!wants(output, i)) return;
    state_sum<detail::Accumulator<Working, T>, U>(output, i, terms, arithmetic());
  }

  // a[0] b[0] + a[1] b[stride] + ... Working is as for expect_total. Tensor cores are allowed
  // for 16-bit operands, whether or not the variant declares them.
  template <class Working = void, class T, bool is_output, class A, class B>
  void expect_dot(Handle<T, is_output> output, std::size_t i, std::span<A> a, std::span<B> b,
                  SumOptions options = {}) const {
    const auto terms = detail::terms_of(a, b, options);
    if (!wants(output, i)) return;
    using Accumulator = detail::Accumulator<Working, T>;
    Arithmetic declared = arithmetic();
    if constexpr (std::is_same_v<Accumulator, float> && detail::is_16_bit_real<A> &&
                  detail::is_16_bit_real<B>) {
      if (declared.tensor_cores == Format::none)
        declared.tensor_cores =
            type_of<std::remove_cv_t<A>>() == GH_F16 ? Format::f16 : Format::bf16;
    }
    state_sum<Accumulator, A, B>(output, i, terms, declared);
  }

  // The whole output is the discrete Fourier transform of `input`.
  template <class T, class U>
  void expect_fft(Output<T> output, std::span<U> input, FftOptions options = {}) const {
    static_assert(is_complex<T>, "the output of expect_fft holds std::complex");
    const std::size_t n = options.length == 0 ? input.size() : options.length;
    if (input.size() != output.count || (n != 0 && input.size() % n != 0)) {
      throw std::logic_error{"expect_fft needs whole transforms, and as many outputs as inputs"};
    }
    if (n == 0) return;
    const detail::Fourier transform{n, options.inverse};
    parallel_ranges(input.size(), n, [&](std::size_t first, std::size_t /*end*/) {
      detail::Fourier::Signal x(n);
      for (std::size_t j = 0; j < n; ++j) x[j] = widened(input[first + j]);
      const detail::Fourier::Signal y = transform(x);
      const ErrorBound bound = detail::fft_bound<T>(x, y);
      for (std::size_t k = 0; k < n; ++k) expect_within(output, first + k, y[k], bound);
    });
  }

  // For a sum whose terms' absolute values add up to `magnitude`. Its tolerance follows from the
  // depth that each variant declares, and `further` is added to it.
  template <class T>
  void expect_sum(Output<T> output, std::size_t i, Wide<T> value, double magnitude,
                  double further = 0) const {
    if (!wants(output, i)) return;
    const int rule = GH_RULE_MAGNITUDE | (further != 0 ? GH_RULE_ALLOWED : 0);
    gh_expected& expected = state_real(output, i, value, rule);
    expected.magnitude[i] = magnitude;
    if (further != 0) expected.allowed[i] = further;
  }

  // As expect_sum, for a whole output whose elements share a magnitude, which saves memory.
  // `element(i)` is called from many threads, and returns a pair: the value and `further`.
  template <class T, class Element>
  void expect_sums(Output<T> output, double magnitude, const Element& element) const {
    if (output.count == 0) return;
    expected_of(output).flags |= GH_EXPECTED_ONE_MAGNITUDE;
    expected_of(output).magnitude[0] = magnitude;
    parallel_for(output.count, [&](std::size_t i) {
      if (!wants(output, i)) return;
      const auto [value, further] = element(i);
      state_real(output, i, value, GH_RULE_MAGNITUDE | GH_RULE_ALLOWED).allowed[i] = further;
    });
  }

  // The same bits, except that any NaN matches any NaN.
  template <class T, bool is_output>
  void expect_bits(Handle<T, is_output> output, std::size_t i,
                   std::type_identity_t<T> value) const {
    if (!wants(output, i)) return;
    gh_expected& expected = expected_of(output);
    static_cast<Wide<T>*>(expected.value)[i] = widened(value);
    expected.rule[i] = GH_RULE_VALUE | GH_RULE_SAME_BITS;
  }

  // These elements must keep the bits that they had before the launch.
  template <class T>
  void expect_untouched(Output<T> output, std::size_t first, std::size_t count = 1) const {
    detail::state_rule(expected_of(output), output.count, first, count, GH_RULE_UNTOUCHED);
  }

  // These elements may hold anything, and need not be written. They do not count as checked.
  template <class T>
  void expect_anything(Output<T> output, std::size_t first, std::size_t count = 1) const {
    detail::state_rule(expected_of(output), output.count, first, count, GH_RULE_ANYTHING);
  }

  // For an integer that has several right answers, such as the index of a tied maximum.
  template <class T, class Answers = std::initializer_list<T>>
  void expect_one_of(Output<T> output, std::size_t i, const Answers& answers) const {
    expect_some_of(output, i, 1, answers);
  }

  // Each of `count` integers holds a different one of the answers.
  template <class T, class Answers = std::initializer_list<T>>
  void expect_some_of(Output<T> output, std::size_t first, std::size_t count,
                      const Answers& answers) const {
    detail::state_some_of<T>(expected_of(output), output.count, first, count, answers);
  }

  // The integer nearest to a value that the kernel computes with at most this error. It saturates
  // at the ends of its type, and a tie may round either way.
  template <class T>
  void expect_rounded(Output<T> output, std::size_t i, double value, double error) const {
    if (wants(output, i)) detail::state_rounded<T>(expected_of(output), i, value, error, false);
  }

  // The same, with the error that the value has tracked.
  template <class T, class Working>
  void expect_rounded(Output<T> output, std::size_t i, const Tracked<Working>& value) const {
    const bool is_decided = detail::close_calls.is_next_element_decided();
    if (!wants(output, i)) return;
    const double error = is_decided ? value.bound().worst : HUGE_VAL;
    detail::state_rounded<T>(expected_of(output), i, value.value(), error, true);
  }

  // The kernel may write this range in any order. State its elements as usual, in an order of your
  // own. With several outputs, the elements that have the same index stay together.
  template <class T, class... Others>
  void in_any_order(std::size_t first, std::size_t count, Output<T> output,
                    Output<Others>... others) const {
    const std::array outputs{output.untyped(), others.untyped()...};
    detail::state_any_order(abi_, first, count, outputs);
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
    gh_expected& expected = expected_of(output);
    std::snprintf(expected.yes, sizeof expected.yes, "%s", yes);
    std::snprintf(expected.no, sizeof expected.no, "%s", no);
  }

  // Lets elements go unstated: they need only be written and finite. Otherwise an unstated element
  // is an error in the reference.
  template <class T>
  void sampled(Output<T> output) const {
    expected_of(output).flags |= GH_EXPECTED_SAMPLED;
  }

  // For an output that a review judges by statistics. It is sampled, and exempt from the audit.
  template <class T>
  void statistical(Output<T> output) const {
    expected_of(output).flags |= GH_EXPECTED_SAMPLED | GH_EXPECTED_STATISTICAL;
  }

  // Says that the tolerances are estimates rather than bounds.
  template <class T>
  void estimated(Output<T> output) const {
    expected_of(output).flags |= GH_EXPECTED_ESTIMATED;
  }

  // Says that the tolerances given to `expect` follow from an error model that holds for any
  // inputs.
  template <class T>
  void derived(Output<T> output) const {
    expected_of(output).flags |= GH_EXPECTED_DERIVED;
  }

  // For choosing a sample, or perturbing a rerun.
  template <class T>
  [[nodiscard]] Random random(Output<T> output, std::uint64_t position = 0) const {
    return {*abi_.random, output.index, position};
  }

  // A figure of the problem, which every variant's record repeats.
  void metric(const char* name, double value) const { abi_.metric(abi_.context, name, value); }

  // A sentence about the problem, which the reports show with each of its cases.
  void note(const std::string& text) const { abi_.note(abi_.context, text.c_str()); }

 private:
  template <class T, bool is_output>
  gh_expected& expected_of(Handle<T, is_output> output) const {
    static_assert(is_output, "a reference states outputs, and this buffer is an input");
    return *abi_.expected[output.index];
  }

  [[noreturn, gnu::cold]] static void refuse_index(std::size_t i, std::size_t count) {
    throw std::out_of_range{"the reference states element " + std::to_string(i) +
                            " of an output that has " + std::to_string(count)};
  }

  // Items that are wider than the arithmetic were computed by the reference, with unknown errors.
  template <class Working, class... Items, class T, bool is_output, class Terms>
  void state_sum(Handle<T, is_output> output, std::size_t i, const Terms& terms,
                 const Arithmetic& declared) const {
    constexpr bool is_computed = (detail::is_wider<std::remove_cv_t<Items>, Working> || ...);
    const auto [value, bound] = detail::add_up<Working, Wide<T>>(terms, declared, !is_computed);
    state_bound(output, i, value, detail::after_storing<Working, T>(std::abs(value), bound),
                is_computed ? GH_RULE_COUNTED : 0);
  }

  template <class T, bool is_output>
  void state_bound(Handle<T, is_output> output, std::size_t i, Wide<T> value,
                   const ErrorBound& bound, int rule) const {
    if (!wants(output, i)) return;
    gh_expected& expected =
        state_real(output, i, value, GH_RULE_ALLOWED | GH_RULE_STATISTICAL | rule);
    const auto share = [&](double part) {
      return part < bound.worst ? static_cast<float>(part / bound.worst) : 1.0F;
    };
    expected.allowed[i] = bound.worst;
    expected.likely[i] = {share(bound.bias), share(bound.scale)};
  }

  template <class T, bool is_output>
  gh_expected& state_real(Handle<T, is_output> output, std::size_t i, Wide<T> value,
                          int rule) const {
    static_assert(!std::is_integral_v<T>, "integers are exact: use expect_bits");
    gh_expected& expected = expected_of(output);
    static_cast<Wide<T>*>(expected.value)[i] = value;
    expected.rule[i] = static_cast<std::uint8_t>(GH_RULE_VALUE | rule);
    return expected;
  }

  template <class T>
  void state_answer(Output<T> output, std::size_t i, bool answer, int rule) const {
    static_assert(std::is_integral_v<T>, "an answer is an integer");
    if (!wants(output, i)) return;
    gh_expected& expected = expected_of(output);
    static_cast<T*>(expected.value)[i] = answer ? 1 : 0;
    expected.rule[i] = static_cast<std::uint8_t>(GH_RULE_VALUE | GH_RULE_ANSWER | rule);
  }

  const gh_reference& abi_;
};

}  // namespace gh
