#include "harness/validate/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "gpuharness/cuda.hpp"
#include "gpuharness/parallel.hpp"
#include "harness/validate/element_judge.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t max_shown = 5;

bool is_worse(const Tally::Element& a, const Tally::Element& b) {
  return std::tie(a.flaw, b.bound_used, a.index) < std::tie(b.flaw, a.bound_used, b.index);
}

bool would_show(const Tally& tally, const Tally::Element& element) {
  return tally.worst.size() < max_shown || is_worse(element, tally.worst.back());
}

void show(Tally& tally, Tally::Element element) {
  tally.worst.insert(std::ranges::upper_bound(tally.worst, element, is_worse), std::move(element));
  if (tally.worst.size() > max_shown) tally.worst.pop_back();
}

void add_counts(std::vector<std::uint64_t>& into, const std::vector<std::uint64_t>& part) {
  into.resize(std::max(into.size(), part.size()));
  for (std::size_t i = 0; i < part.size(); ++i) into[i] += part[i];
}

void merge(Tally& into, const Tally& part) {
  into.accuracy = combined(into.accuracy, part.accuracy);
  into.answers.checked += part.answers.checked;
  into.answers.undecided += part.answers.undecided;
  into.answers.yes += part.answers.yes;
  into.deviations.count += part.deviations.count;
  into.deviations.squares += part.deviations.squares;
  into.deviations.neighbour_products += part.deviations.neighbour_products;
  into.zero_check = std::max(into.zero_check, part.zero_check);
  into.maybe_unwritten += part.maybe_unwritten;
  for (std::size_t flaw = 0; flaw < part.flaws.size(); ++flaw)
    into.flaws.at(flaw) += part.flaws.at(flaw);
  into.unbounded += part.unbounded;
  into.unused += part.unused;
  into.valued += part.valued;
  into.rules |= part.rules;
  for (const Tally::Element& element : part.worst) show(into, element);
}

std::string answer_name(const gh_expected& expected, bool answer) {
  const char* name = answer ? expected.yes : expected.no;
  return {name, strnlen(name, sizeof expected.yes)};
}

void count_answer(Tally::Answers& answers, std::uint8_t rule, bool is_yes) {
  ++answers.checked;
  answers.undecided += (rule & GH_RULE_UNDECIDED) != 0 ? 1 : 0;
  answers.yes += is_yes ? 1 : 0;
}

template <class T>
std::string spell_element(T element) {
  if constexpr (gh::is_complex<T>) {
    return fmt::format("{}{:+}i", element.real(), element.imag());
  } else if constexpr (std::is_arithmetic_v<T>) {
    return fmt::format("{}", element);
  } else {
    return spell_element(static_cast<float>(element));
  }
}

// `expected` is the value that the reference stated for element i.
template <class T>
std::string spell_expected(const Judging& judging, std::size_t i, gh::Wide<T> expected,
                           double allowed) {
  const std::uint8_t rule = judging.expected.rule[i];
  if ((rule & GH_RULE_ANSWER) != 0)
    return fmt::format(R"("{}")", answer_name(judging.expected, modulus(expected) != 0));
  if constexpr (std::is_integral_v<T>) {
    if (is_interval(rule)) {
      return fmt::format("{} to {:.0f}", expected,
                         static_cast<double>(expected) + judging.expected.allowed[i]);
    }
    for (const AnswerList& list : StatedRanges::of(judging.expected).lists_in({i, i + 1})) {
      std::vector<std::string> answers;
      for (std::size_t k = 0; k < std::min(list.answers.size(), max_shown); ++k)
        answers.push_back(spell_element(static_cast<T>(list.answers[k])));
      if (answers.size() < list.answers.size()) answers.emplace_back("...");
      return fmt::format("one of {}", fmt::join(answers, ", "));
    }
  }
  return fmt::format("{}, allowed {:.3g}", spell_element(expected), allowed);
}

// The index and the used share of the tolerance, for each wrong element of a range.
using WrongList = std::vector<std::pair<std::size_t, double>>;

template <class T>
[[gnu::noinline]] void note_flaw(Tally& tally, WrongList& wrong, const Judging& judging,
                                 std::size_t i, T got, Judgement judgement) {
  ++tally.flaws.at(static_cast<std::size_t>(judgement.flaw));
  const std::size_t index = judging.arranged ? judging.arranged->written_index(i) : i;
  Tally::Element element{judgement.flaw, judgement.bound_used(), index, {}};
  wrong.emplace_back(index, element.bound_used);
  tally.accuracy.bound_used = std::max(tally.accuracy.bound_used, element.bound_used);
  if (!would_show(tally, element)) return;

  const ElementJudge<T> judge{judging};
  element.text = fmt::format("{}{}: got {}", judging.buffer.name,
                             spell_index(judging.buffer, index), spell_element(got));
  if (judgement.flaw == Flaw::never_written) element.text += " (the poison)";
  if (judgement.flaw == Flaw::touched) {
    element.text +=
        fmt::format(", but {} held {}", judging.buffer.is_padding(i) ? "this padding" : "it",
                    spell_element(judge.before_launch(i)));
  } else if (has_value(judging.expected.rule[i])) {
    element.text +=
        ", expected " + spell_expected<T>(judging, i, judge.expected(i), judgement.allowed);
  }
  show(tally, std::move(element));
}

// Padding is checked too, but it is not counted among the output's elements.
template <class T>
void judge_unused(Tally& tally, WrongList& wrong, const ElementJudge<T>& judge,
                  const Judging& judging, std::size_t i, T got) {
  const bool must_stay = judging.expected.rule[i] == GH_RULE_UNTOUCHED;
  ++tally.unused;
  if (!judging.buffer.is_padding(i)) {
    ++tally.accuracy.total;
    tally.accuracy.checked += must_stay ? 1 : 0;
  }
  if (must_stay && !judge.is_untouched(i, got))
    note_flaw(tally, wrong, judging, i, got, {Flaw::touched});
}

template <class T>
void judge_element(Tally& tally, ErrorSizes& errors, WrongList& wrong, const ElementJudge<T>& judge,
                   const Judging& judging, std::size_t i, T got) {
  const std::uint8_t rule = judging.expected.rule[i];
  const Judgement judgement = judge(i, got);
  tally.valued += static_cast<std::uint64_t>(judgement.is_checked);
  tally.maybe_unwritten += static_cast<std::uint64_t>(judgement.may_be_unwritten);
  tally.unbounded += static_cast<std::uint64_t>(is_unbounded(rule));
  if ((rule & GH_RULE_ANSWER) != 0)
    count_answer(tally.answers, rule, modulus(got) != 0 && judgement.flaw != Flaw::never_written);
  if (tally.zero_check != ZeroCheck::zeros_fail)
    tally.zero_check = std::max(tally.zero_check, judge.zero_check(i));
  if (judgement.flaw != Flaw::none) [[unlikely]] {
    note_flaw(tally, wrong, judging, i, got, judgement);
  }
  tally.accuracy.allowance = std::max(tally.accuracy.allowance, judge.tolerance_kind(i, judgement));
  if (judgement.error != 0 || judgement.bound.scale > 0) {
    errors.add(judge.error_of(i, got, judgement));
  } else if (judgement.is_checked && judgement.flaw == Flaw::none) {
    errors.add_exact(1);
  }
}

// This loop sees every element of a run, so all that it calls for a right element is inlined.
template <class T>
[[gnu::flatten]] Tally judge_range(const Judging& judging, std::size_t first,
                                   std::span<const T> elements, WrongList& wrong) {
  const ElementJudge<T> judge{judging};
  const std::uint8_t* const rules = judging.expected.rule + first;
  Tally tally;
  ErrorSizes errors;
  // Each batch is a range of neighbouring elements that have the same rule.
  for (std::size_t begin = 0, end = 0; begin < elements.size(); begin = end) {
    const std::uint8_t rule = rules[begin];
    const std::size_t last = std::min(begin + ErrorSizes::batch_size, elements.size());
    end = std::find_if(rules + begin, rules + last, [=](auto other) { return other != rule; }) -
          rules;
    tally.rules |= rule;
    const auto batch = elements.subspan(begin, end - begin);
    // The fast path does not test whether zeros would pass, so it is used only once that is known.
    const bool is_zero_check_known =
        tally.zero_check == ZeroCheck::zeros_fail || judge.are_zero(first + begin, batch.size());
    if (const auto kind = is_zero_check_known
                              ? judge.add_if_plainly_right(first + begin, batch, errors)
                              : std::nullopt) {
      tally.valued += batch.size();
      tally.accuracy.allowance = std::max(tally.accuracy.allowance, *kind);
      continue;
    }
    for (std::size_t k = begin; k < end; ++k) {
      if (is_unused(rule)) {
        judge_unused(tally, wrong, judge, judging, first + k, elements[k]);
      } else {
        judge_element(tally, errors, wrong, judge, judging, first + k, elements[k]);
      }
    }
  }
  tally.accuracy.checked += tally.valued;
  tally.accuracy.total += elements.size() - tally.unused;
  tally.accuracy = combined(tally.accuracy, errors.accuracy());
  tally.deviations = errors.deviations();
  return tally;
}

// The end of the sentence that starts "3 of 8 elements of y".
std::string predicate(Flaw flaw, bool is_one, ToleranceKind tolerance,
                      const gh_expected& expected) {
  const std::string is = is_one ? "is" : "are";
  switch (flaw) {
    case Flaw::unstated:
      return is + " not stated by the reference, which does not declare a sample";
    case Flaw::bad_tolerance:
      return is + " given a tolerance that is negative or not finite";
    case Flaw::no_depth:
      return is + " judged by the depth of a sum, which the variant's set-up does not declare";
    case Flaw::never_written:
      return is_one ? "was never written" : "were never written";
    case Flaw::touched:
      return is_one ? "was written, but must stay untouched"
                    : "were written, but must stay untouched";
    case Flaw::repeated:
      return is_one ? "repeats an answer" : "repeat an answer";
    case Flaw::not_finite:
      return is + " NaN or infinite";
    case Flaw::sign_of_zero:
      return is + " zero of the wrong sign";
    case Flaw::false_yes:
    case Flaw::false_no:
      return fmt::format(R"({} falsely "{}")", is, answer_name(expected, flaw == Flaw::false_yes));
    default:
      return is + (tolerance == ToleranceKind::exact ? " wrong" : " outside the tolerance");
  }
}

}  // namespace

Accuracy combined(const Accuracy& a, const Accuracy& b) {
  const auto larger = [&](double Accuracy::* error) {
    return std::min(std::max(a.*error, b.*error), beyond_any_bound);
  };
  std::vector<std::uint64_t> histogram = a.ulp_histogram;
  add_counts(histogram, b.ulp_histogram);
  return {larger(&Accuracy::max_abs_error),
          larger(&Accuracy::max_rel_error),
          larger(&Accuracy::max_ulp),
          larger(&Accuracy::bound_used),
          a.checked + b.checked,
          a.total + b.total,
          std::max(a.allowance, b.allowance),
          std::max(a.depth, b.depth),
          histogram,
          std::max(a.statistical_used, b.statistical_used),
          std::max(a.rms_ratio, b.rms_ratio)};
}

std::string spell_index(const BufferSpec& buffer, std::size_t flat) {
  std::vector<std::uint64_t> index = buffer.layout.shape;
  for (std::size_t axis = index.size(); axis-- > 0;) {
    const std::uint64_t extent = index[axis];
    index[axis] = flat % extent;
    flat /= extent;
  }
  return fmt::format("[{}]", fmt::join(index, ", "));
}

void Comparison::add(std::size_t offset_bytes, std::span<const std::byte> data) {
  with_element_type(judging_.buffer.layout.type, [&]<class T>(T) {
    const std::span elements{reinterpret_cast<const T*>(data.data()), data.size() / sizeof(T)};
    std::mutex merging;
    gh::parallel_ranges(elements.size(), 1 << 16, [&](std::size_t begin, std::size_t end) {
      if (const std::scoped_lock lock{merging}; judging_.stops_at_a_flaw && !tally_.worst.empty())
        return;
      WrongList wrong;
      const Tally part = judge_range(judging_, offset_bytes / sizeof(T) + begin,
                                     elements.subspan(begin, end - begin), wrong);
      const std::scoped_lock lock{merging};
      merge(tally_, part);
      if (wrong.empty()) return;
      ErrorLocator& locator = locator_ ? *locator_ : locator_.emplace(judging_.buffer);
      for (const auto& [index, bound_used] : wrong) locator.add(index, bound_used);
    });
  });
}

void Comparison::add(const ArrangedOutput& arranged, Part part) {
  const IndexRange range = part.range(buffer().count);
  const std::size_t size = buffer().element_bytes();
  judging_.arranged = &arranged;
  add(range.first * size, arranged.data.bytes().subspan(range.first * size, range.size() * size));
  judging_.arranged = nullptr;
}

Accuracy Comparison::accuracy() const {
  Accuracy accuracy = tally_.accuracy;
  if ((judging_.expected.flags & GH_EXPECTED_ESTIMATED) != 0)
    accuracy.allowance = ToleranceKind::estimated;
  accuracy.depth = judging_.depth;
  accuracy.rms_ratio = rms_ratio();
  return accuracy;
}

ZeroCheck Comparison::zero_check() const {
  if (tally_.unbounded > 0 && tally_.valued == 0) return ZeroCheck::all_undecided;
  const Tally::Answers& answers = tally_.answers;
  return answers.checked > 0 && answers.undecided == answers.checked ? ZeroCheck::all_undecided
                                                                     : tally_.zero_check;
}

// With fewer than 32 elements, the root mean square is too noisy to use.
std::optional<double> Comparison::rms_ratio() const {
  const Deviations& deviations = tally_.deviations;
  if (deviations.count < 32) return std::nullopt;
  return std::sqrt(deviations.squares / static_cast<double>(deviations.count));
}

// The true standard deviation is at most 0.58 of the predicted one. If neighbours share their
// errors, as prefix sums do, the whole output is about one sample, so the limit rises to five true
// deviations.
std::optional<CaseFailure> Comparison::rms_failure() const {
  const Deviations& deviations = tally_.deviations;
  const double limit = deviations.neighbour_products > deviations.squares / 2 ? 3 : 1;
  const double ratio = rms_ratio().value_or(0);
  if (!judging_.are_inputs_random || ratio <= limit) return std::nullopt;
  return CaseFailure{
      fmt::format(
          R"(the errors of "{}" are too large together: their root mean square is {:.3g} times what rounding explains)",
          judging_.buffer.name, ratio),
      {"Each element is within its own tolerance. The usual cause is arithmetic of less precision, "
       "such as TF32."}};
}

std::optional<CaseFailure> Comparison::failure() const {
  if (tally_.worst.empty()) return rms_failure();
  const Flaw flaw = tally_.worst.front().flaw;
  const std::uint64_t count = tally_.flaws.at(static_cast<std::size_t>(flaw));
  std::vector<std::string> indices;
  std::vector<std::string> details;
  for (const Tally::Element& element : tally_.worst) {
    if (element.flaw == flaw) indices.push_back(spell_index(judging_.buffer, element.index));
    details.push_back(element.text);
  }
  if (indices.size() < count) indices.emplace_back("...");
  if (locator_ && tally_.worst.size() > 1) details.push_back(locator_->sentence());
  return CaseFailure{
      fmt::format(R"({} of {} elements of "{}" {}: {})", count, judging_.buffer.count,
                  judging_.buffer.name,
                  predicate(flaw, count == 1, accuracy().allowance, judging_.expected),
                  fmt::join(indices, ", ")),
      details};
}

WrongElements Comparison::wrong_elements() const {
  return locator_ ? locator_->record() : ErrorLocator{judging_.buffer}.record();
}

Named<double> Comparison::metrics() const {
  const Tally::Answers& answers = tally_.answers;
  if (tally_.unbounded > 0) return {{"unchecked", tally_.unbounded}};
  if (answers.checked == 0) return {};
  const auto count = [&](Flaw flaw) { return tally_.flaws.at(static_cast<std::size_t>(flaw)); };
  const std::string yes = answer_name(judging_.expected, true);
  return {
      {"false_" + yes, count(Flaw::false_yes)},
      {"false_" + answer_name(judging_.expected, false), count(Flaw::false_no)},
      {"undecided", answers.undecided},
      {"checked", answers.checked},
      {yes + "_share", static_cast<double>(answers.yes) / static_cast<double>(answers.checked)}};
}

}  // namespace gpuharness
