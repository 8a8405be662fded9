// Outputs that say yes or no, as any plugin may have them.
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <vector>

#include "gpuharness/reference.hpp"
#include "harness/validate/comparison.hpp"
#include "harness/validate/expectation.hpp"
#include "harness/validate/workspace.hpp"
#include "tests/support/program.hpp"

namespace test {
namespace {

struct JudgedAnswers {
  std::string reason;  // empty if they pass
  gpuharness::Named<double> metrics;

  double operator[](const char* name) { return gpuharness::entry(metrics, name); }
};

// The reference says: open, open, shut, undecided.
JudgedAnswers judge_doors(const std::vector<std::int32_t>& got,
                          std::byte poison = gpuharness::finite_poison) {
  gpuharness::BufferSpec buffer;
  buffer.name = "doors";
  buffer.layout = {GH_I32, {4}};
  buffer.count = 4;
  gpuharness::Expectation expectation{buffer};
  gh_expected* const expected = &expectation.abi();
  const gh_reference abi{sizeof abi, nullptr,         nullptr, &expected, nullptr,
                         nullptr,    GH_SET_DECLARED, nullptr, {},        nullptr};
  const gh::Reference ref{abi};
  const gh::Output<std::int32_t> doors{0, GH_I32, 4};
  ref.name_answers(doors, "open", "shut");
  ref.expect_answer(doors, 0, true);
  ref.expect_answer(doors, 1, true);
  ref.expect_answer(doors, 2, false);
  ref.expect_undecided(doors, 3, true);

  std::vector<std::byte> written(got.size());
  const bool is_last_chance = poison == gpuharness::finite_poison;
  gpuharness::Comparison comparison{
      {buffer, *expected, std::nullopt, poison, {written.data(), is_last_chance}}};
  comparison.add(0, std::as_bytes(std::span{got}));
  const auto failure = comparison.failure();
  return {failure ? failure->what() : "", comparison.metrics()};
}

BOOST_AUTO_TEST_SUITE(answers)

BOOST_AUTO_TEST_CASE(any_value_but_zero_says_yes) {
  BOOST_TEST(judge_doors({1, 256, 0, 0}).reason == "");
  BOOST_TEST(judge_doors({-1, -7, 0, 0}, gpuharness::nan_poison).reason == "");
}

BOOST_AUTO_TEST_CASE(an_undecided_element_passes_with_both_answers_and_is_counted) {
  for (const int answer : {0, 1}) {
    JudgedAnswers judged = judge_doors({1, 1, 0, answer});
    BOOST_TEST(judged.reason == "");
    BOOST_TEST(judged["undecided"] == 1);
    BOOST_TEST(judged["checked"] == 4);
    BOOST_TEST(judged["open_share"] == (2 + answer) / 4.0);
  }
}

BOOST_AUTO_TEST_CASE(a_false_yes_is_named_first_and_both_mistakes_are_counted) {
  JudgedAnswers judged = judge_doors({0, 0, 1, 0});
  BOOST_TEST(judged.reason == R"(1 of 4 elements of "doors" is falsely "open": [2])");
  BOOST_TEST(judged["false_open"] == 1);
  BOOST_TEST(judged["false_shut"] == 2);
}

BOOST_AUTO_TEST_CASE(a_false_no_fails) {
  BOOST_TEST(judge_doors({0, 0, 0, 0}).reason ==
             R"(2 of 4 elements of "doors" are falsely "shut": [0], [1])");
}

BOOST_AUTO_TEST_CASE(the_poison_does_not_pass_for_a_yes) {
  constexpr std::int32_t poison = 0x01010101 * std::to_integer<int>(gpuharness::finite_poison);
  BOOST_TEST(contains(judge_doors({1, poison, 0, poison}).reason, "were never written: [1], [3]"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace test
