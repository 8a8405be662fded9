#include "harness/compare/compare.hpp"

#include "tests/harness/report/made_up.hpp"
#include "tests/support/program.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(comparing)

using test::results_of;
using test::timed_case;
using test::untimed_case;
using Cases = std::vector<CaseResult>;

const CaseResult steady = timed_case("steady", 1e-4);

// The verdict on the second case, beside one that does not change.
std::string verdict_on(Cases before, Cases after, const CompareOptions& options = {}) {
  before.insert(before.begin(), steady);
  after.insert(after.begin(), steady);
  const Changes changes = compare(results_of(before), results_of(after), options);
  return std::string{changes.cases.size() > 1 ? word_of(changes.cases[1].verdict) : "none"} +
         (changes.fails() ? ", fails" : "");
}

BOOST_AUTO_TEST_CASE(each_pair_of_states_has_its_verdict) {
  const std::vector<Cases> states{{timed_case("a", 1e-4)},
                                  {untimed_case("a", Status::timeout)},
                                  {untimed_case("a", Status::skipped)},
                                  {}};
  const std::vector<std::vector<std::string>> verdicts{
      {"same", "newly_failing, fails", "vanished, fails", "vanished, fails"},
      {"fixed", "still_failing", "none", "none"},
      {"new", "newly_failing, fails", "none", "none"},
      {"new", "newly_failing, fails", "none", "none"}};
  for (std::size_t was = 0; was < states.size(); ++was) {
    for (std::size_t is = 0; is < states.size(); ++is) {
      BOOST_TEST(verdict_on(states[was], states[is]) == verdicts[was][is]);
    }
  }
}

BOOST_AUTO_TEST_CASE(slower_fails_beyond_the_threshold_and_faster_never_does) {
  const Cases fast{timed_case("a", 1e-4)};
  const Cases slow{timed_case("a", 1.04e-4)};
  BOOST_TEST(verdict_on(fast, slow) == "slower, fails");
  BOOST_TEST(verdict_on(fast, slow, {.threshold = 0.05}) == "same");
  BOOST_TEST(verdict_on(slow, fast) == "faster");
}

CaseResult timed_with(TimingMethod method, double seconds) {
  CaseResult result = timed_case("a", seconds);
  if (result.timing) result.timing->method = method;
  return result;
}

BOOST_AUTO_TEST_CASE(times_of_different_methods_are_not_compared_and_fail_the_gate) {
  const Cases traced{timed_with(TimingMethod::cupti, 1e-4)};
  BOOST_TEST(verdict_on({timed_with(TimingMethod::events, 1e-4)}, traced) == "other_method, fails");
  const Changes changes = compare(results_of({timed_case("a", 2e-4)}), results_of(traced));
  BOOST_TEST(!changes.cases.at(0).before_s);
  BOOST_TEST(
      test::contains(changes.warnings.at(0),
                     "1 of the cases with events after a writing flush, and this run with CUPTI"));

  Cases on_host{timed_case("a", 1e-4), timed_with(TimingMethod::clock, 1e-4)};
  for (CaseResult& result : on_host) result.backend = BackendKind::host;
  BOOST_TEST(verdict_on({on_host[0]}, {on_host[1]}) == "same");
}

BOOST_AUTO_TEST_CASE(each_method_has_its_own_floor) {
  const auto verdict_with = [](TimingMethod method) {
    return verdict_on({timed_with(method, 10e-6)}, {timed_with(method, 10.4e-6)});
  };
  BOOST_TEST(verdict_with(TimingMethod::cupti) == "slower, fails");
  BOOST_TEST(verdict_with(TimingMethod::events) == "same");
}

BOOST_AUTO_TEST_CASE(a_subset_may_lack_a_case_but_not_skip_it_or_lack_them_all) {
  const Cases passed{timed_case("a", 1e-4)};
  const CompareOptions subset{.subset = true};
  BOOST_TEST(verdict_on(passed, {}, subset) == "none");
  BOOST_TEST(verdict_on(passed, {untimed_case("a", Status::skipped)}, subset) == "vanished, fails");
  const Changes apart = compare(results_of(passed), results_of({steady}), subset);
  BOOST_TEST(apart.left_out == 1U);
  BOOST_TEST(apart.fails());
}

BOOST_AUTO_TEST_CASE(the_more_cases_are_tested_the_more_evidence_each_needs) {
  Cases before{timed_case("a", {0.98e-3, 0.99e-3, 1e-3, 1e-3, 1.01e-3, 1.02e-3})};
  Cases after{timed_case("a", {1.03e-3, 1.04e-3, 1.05e-3, 1.05e-3, 1.06e-3, 1.07e-3})};
  BOOST_TEST(verdict_on(before, after) == "slower, fails");
  for (int i = 0; i < 500; ++i) {
    after.push_back(before.emplace_back(timed_case(std::to_string(i), 1e-4)));
  }
  BOOST_TEST(verdict_on(before, after) == "too_noisy");
}

BOOST_AUTO_TEST_CASE(much_more_error_is_flagged_and_does_not_fail) {
  const auto is_flagged = [](double was, double is) {
    Results before = results_of({steady});
    Results after = before;
    before.cases[0].accuracy.emplace().bound_used = was;
    after.cases[0].accuracy.emplace().bound_used = is;
    const Changes changes = compare(before, after);
    BOOST_TEST(!changes.fails());
    return changes.cases[0].less_accurate;
  };
  BOOST_TEST(is_flagged(0.01, 0.4));
  BOOST_TEST(!is_flagged(0.001, 0.01));
  BOOST_TEST(!is_flagged(0.4, 0.6));
  BOOST_TEST(!is_flagged(0, 0));
}

BOOST_AUTO_TEST_CASE(another_gpu_a_profiler_and_a_lost_timing_are_warned_of) {
  Results before = results_of({steady});
  DeviceInfo& gpu = before.environment.devices.emplace_back();
  gpu.backend = BackendKind::cuda;
  gpu.name = "H100";
  Results after = before;
  BOOST_TEST(compare(before, after).warnings.empty());

  after.environment.devices[0].name = "A100";
  after.environment.profiler = "ncu";
  after.cases[0].timing.reset();
  after.comparison = compare(before, after);
  std::ostringstream out;
  write_console(out, after, false);
  BOOST_TEST(test::contains(out.str(), "warning: different GPUs: the baseline ran on H100"));
  BOOST_TEST(test::contains(out.str(), "warning: this run was timed under a profiler (ncu)"));
  BOOST_TEST(test::contains(out.str(), "warning: only one of the runs timed 1 of the cases"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
