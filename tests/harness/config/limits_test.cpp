#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/planning.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(limits)

void expect_refusal(const std::string& yaml, const std::string& message) {
  BOOST_TEST(test::contains(test::refusal([&] { test::plan_of(yaml); }), message));
}

BOOST_AUTO_TEST_CASE(a_config_may_have_a_mebibyte) {
  std::string yaml = "benchmarks: [{op: scan/reduce}]\n#";
  yaml.resize(1 << 20, 'x');
  BOOST_TEST(test::plan_of(yaml).cases.size() == 6U);
  expect_refusal(yaml + "x", "mine.yaml: is larger than 1 MiB");
  expect_refusal("include: [/dev/zero]", "/dev/zero: is larger than 1 MiB");
}

BOOST_AUTO_TEST_CASE(nesting_ends_at_32) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  expect_refusal(nested(32), "takes entries of the form");
  expect_refusal(nested(33), "mine.yaml:1:33: this is nested more than 32 deep");
}

BOOST_AUTO_TEST_CASE(a_value_a_map_and_the_brackets_have_limits) {
  expect_refusal("seed: " + std::string(4097, '1'),
                 "mine.yaml:1:7: this value is longer than 4096");
  expect_refusal(std::string(200'001, '['), "mine.yaml: opens more than 200000 brackets");
  std::string keys;
  for (int i = 0; i < 1000; ++i) keys += fmt::format("k{}: 1\n", i);
  expect_refusal(keys, R"(unknown key "k0")");
  expect_refusal(keys + "last: 1", "mine.yaml:1001:1: this map has more than 1000 keys");
}

BOOST_AUTO_TEST_CASE(aliases_count_as_what_they_stand_for) {
  std::string yaml = "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int level = 1; level < 30; ++level) {
    yaml += fmt::format("a{0}: &a{0} [{1}]\n", level,
                        fmt::join(std::vector(10, fmt::format("*a{}", level - 1)), ", "));
  }
  expect_refusal(yaml, "mine.yaml:6:10: with its aliases expanded, the file passes the limit");
  expect_refusal("benchmarks: &it [{<<: *it}]",
                 "mine.yaml:1:23: this alias is inside what it names");
}

BOOST_AUTO_TEST_CASE(includes_end_at_32) {
  const test::Folder folder;
  for (int i = 0; i < 33; ++i) {
    folder.write(fmt::format("{}.yaml", i), fmt::format("include: [{}.yaml]", i + 1));
  }
  folder.write("33.yaml", "seed: 5");
  BOOST_TEST((read_configs({folder / "1.yaml"}).seed == 5));
  BOOST_TEST(test::contains(test::refusal([&] { read_configs({folder / "0.yaml"}); }),
                            "32.yaml:1:11: includes are more than 32 deep"));
}

// The first benchmark's values are out of range, which shows that no case has been made yet.
BOOST_AUTO_TEST_CASE(the_cases_of_all_benchmarks_are_counted_before_any_is_made) {
  const auto values = fmt::format("[{}]", fmt::join(std::vector(100, -1), ", "));
  expect_refusal(
      fmt::format("benchmarks:\n- &it {{op: scan/reduce, params: {{n: {0}, init: {0}}}}}\n- *it",
                  values),
      "more than 100000 cases");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
