#include "harness/validate/matching.hpp"

#include <numeric>
#include <random>

#include "tests/harness/validate/trial.hpp"
#include "tests/support/program.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(right_answers)

template <class T>
OutputColumn column_of(const Trial<T>& trial, const std::vector<T>& got) {
  return {&trial.buffer, trial.expected, reinterpret_cast<const std::byte*>(got.data())};
}

BOOST_AUTO_TEST_CASE(any_shuffle_is_undone_and_one_changed_row_misplaces_no_other) {
  std::mt19937_64 random{1};
  for (int round = 0; round < 50; ++round) {
    const std::size_t count = 2 + random() % 200;
    std::vector<std::size_t> places(count);
    std::iota(places.begin(), places.end(), 0);
    std::ranges::shuffle(places, random);
    Trial<float> values{count};
    Trial<int> ids{count};
    std::vector<float> got_values(count);
    std::vector<int> got_ids(count);
    for (std::size_t i = 0; i < count; ++i) {
      values.ref.expect(values.y, i, 1, 0.5);  // their order says nothing
      got_values[places[i]] = 1 + static_cast<float>(random() % 100) / 400;
      got_ids[places[i]] = 50 - static_cast<int>(i);
      ids.ref.expect_bits(ids.y, i, got_ids[places[i]]);
    }
    if (round % 2 == 1) got_ids[random() % count] = 1000;
    BOOST_TEST(match_rows({column_of(values, got_values), column_of(ids, got_ids)}, {0, count}) ==
               places);
  }
}

BOOST_AUTO_TEST_CASE(values_with_a_tolerance_are_paired_in_ascending_order) {
  Trial<float> trial{4};
  const std::array<double, 4> expected{NAN, 2, -3, -1};
  for (std::size_t i = 0; i < 4; ++i) trial.ref.expect(trial.y, i, expected.at(i), 0.5);
  const std::vector<float> got{-1.1F, -NAN, -2.9F, 2.2F};
  BOOST_TEST(match_rows({column_of(trial, got)}, {0, 4}) == (std::vector<std::size_t>{1, 3, 2, 0}));
}

BOOST_AUTO_TEST_CASE(an_integer_may_round_either_way_only_near_a_tie) {
  struct Rounding {
    double value;
    double error;
    int low;
    int high;
  };
  for (const auto& [value, error, low, high] : std::vector<Rounding>{{2.4, 0.05, 2, 2},
                                                                     {2.46, 0.05, 2, 3},
                                                                     {2.5, 0, 2, 3},
                                                                     {-2.5, 0, -3, -2},
                                                                     {-0.54, 0.05, -1, 0},
                                                                     {127.5, 0, 127, 127},
                                                                     {-HUGE_VAL, 0, -128, -128}}) {
    Trial<std::int8_t> trial{1};
    trial.ref.expect_rounded(trial.y, 0, value, error);
    for (int got = -128; got < 128; ++got) {
      const bool passes = trial.verdict({static_cast<std::int8_t>(got)}) == "passed";
      BOOST_TEST(passes == (low <= got && got <= high), value << " as " << got);
    }
  }
}

BOOST_AUTO_TEST_CASE(only_a_listed_answer_passes_and_the_failure_lists_them) {
  Trial<std::int64_t> trial{1};
  trial.ref.expect_one_of(trial.y, 0, {7, -1, 3});
  trial.expectation.seal();
  for (std::int64_t got = -2; got < 9; ++got)
    BOOST_TEST((trial.verdict({got}) == "passed") == (got == 7 || got == -1 || got == 3), got);
  BOOST_TEST(trial.details.at(0) == "y[0]: got 8, expected one of 3, 7, -1");
}

BOOST_AUTO_TEST_CASE(mistakes_in_the_reference_are_refused) {
  Trial<int> trial{4};
  BOOST_CHECK_THROW(trial.ref.expect_untouched(trial.y, 2, 3), std::out_of_range);
  BOOST_CHECK_THROW(trial.ref.expect_some_of(trial.y, 0, 3, {1, 2}), std::logic_error);
  BOOST_CHECK_THROW(trial.ref.expect_rounded(trial.y, 0, 1, -1), std::logic_error);
  BOOST_CHECK_THROW(match_rows({column_of(trial, {0, 0, 0, 0})}, {0, 4}), CaseFailure);
  trial.ref.in_any_order(0, 3, trial.y);
  trial.ref.in_any_order(2, 2, trial.y);
  BOOST_CHECK_THROW(trial.expectation.seal(), CaseFailure);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
