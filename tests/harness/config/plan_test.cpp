#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tests/support/npy_file.hpp"
#include "tests/support/planning.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(configs)

// Without the operation, which is scan/reduce throughout.
std::string ids_of(const Plan& plan) {
  std::vector<std::string> ids;
  ids.reserve(plan.cases.size());
  for (const Case& it : plan.cases) ids.push_back(it.id.substr(it.problem->request.op.size() + 1));
  return fmt::format("{}", fmt::join(ids, " "));
}

std::string reduce_with(const std::string& entries) {
  return "benchmarks: [{op: scan/reduce, " + entries + "}]";
}

std::string ids_with(const std::string& entries) {
  return ids_of(test::plan_of(reduce_with(entries)));
}

BOOST_AUTO_TEST_CASE(lists_multiply_out_and_ids_are_sorted_and_canonical) {
  BOOST_TEST(ids_with("variants: cub, params: {n: [1e3, 2^4], dtype: [i32, f32]}") ==
             "cub/dtype=i32,n=1000 cub/dtype=f32,n=1000 cub/dtype=i32,n=16 cub/dtype=f32,n=16");
}

BOOST_AUTO_TEST_CASE(zipped_lists_advance_together) {
  BOOST_TEST(ids_with("variants: cub, params: {n: [1, 2], init: [3, 4]}, zip: [n, init]") ==
             "cub/init=3,n=1 cub/init=4,n=2");
}

BOOST_AUTO_TEST_CASE(a_case_named_twice_runs_once) {
  BOOST_TEST(ids_with("variants: [cub, cub], params: {n: [1024, 2^10]}") == "cub/n=1024");
}

BOOST_AUTO_TEST_CASE(a_knob_multiplies_only_the_variants_that_have_it) {
  BOOST_TEST(ids_with("variants: [original, cub], knobs: {vt: [3, 5]}") ==
             "original/vt=3 cub/ original/vt=5");
}

BOOST_AUTO_TEST_CASE(the_cases_of_one_problem_are_adjacent_however_it_is_written) {
  const Plan plan = test::plan_of(
      "benchmarks:\n- {op: scan/reduce, variants: cub, params: {n: [5, 6]}}\n"
      "- {op: scan/reduce, variants: tuned, params: {n: 5, dtype: i32}}");
  BOOST_TEST(ids_of(plan) == "cub/n=5 tuned/dtype=i32,n=5 cub/n=6");
}

BOOST_AUTO_TEST_CASE(a_config_as_people_save_it_gives_the_same_cases) {
  for (const char* yaml :
       {"benchmarks:\n  - op: scan/reduce\n    variants: [cub]\n    params:\n      n: [1000]\n",
        "benchmarks:\r\n  - op: scan/reduce\r\n    variants: cub\r\n    params: {n: 1e3}\r\n\r\n",
        "\xef\xbb\xbf# é\n---\nbenchmarks:\n- op: 'scan/reduce' # it\n  variants:\n  - cub\n"
        "  params: {\"n\": \"1_000\"}",
        "benchmarks: [&a {op: scan/reduce, variants: cub, params: {n: 10^3}}, {<<: *a}]"}) {
    BOOST_TEST(ids_of(test::plan_of(yaml)) == "cub/n=1000", yaml);
  }
}

BOOST_AUTO_TEST_CASE(paths_are_relative_to_the_file_that_names_them) {
  const test::Folder folder;
  folder.write("née 1/x y.npy", test::npy_file("<i4", "(1,)", "abcd"));
  folder.write(
      "née 1/inner.yaml",
      "seed: 5\n" + reduce_with("variants: cub, params: {n: 1}, inputs: {input: x y.npy}"));
  const auto outer = folder.write("outer.yaml", "seed: 6\ninclude: [née 1/inner.yaml]");
  BOOST_TEST(ids_of(test::plan_of_file(outer)) == "cub/input=x y.npy,n=1");
  BOOST_TEST(read_configs({outer}).seed.value_or(0) == 6);
}

BOOST_AUTO_TEST_CASE(a_mistake_is_refused_with_its_line_and_the_cure) {
  const std::string start = "benchmarks:\n  - op: scan/reduce\n    ";
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"benchmark: []", R"(mine.yaml:1:1: unknown key "benchmark". Did you mean "benchmarks"?)"},
      {"benchmarks:\n  - op: scan/reduse", R"(:2:9: there is no operation "scan/reduse". Did you)"},
      {"benchmarks:\n  - op: scna/reduce", R"(There is no plugin named "scna": it was not loaded)"},
      {"benchmarks:\n  - params: {n: 1}", R"(:2:5: this benchmark has no "op")"},
      {start + "variants: [tunde]", R"(:3:16: scan/reduce has no variant "tunde". Did you mean)"},
      {start + "params: {dtpye: i32}", R"(has no parameter "dtpye". Did you mean "dtype"?)"},
      {start + "params: {n: -1}", R"(:3:17: scan/reduce: "n" must be an integer from 0)"},
      {start + "params: {n: []}", ":3:17: this list is empty"},
      {start + "params: {n: }", R"(:3:14: "n" has no value)"},
      {start + "params: {n: 1, n: 2}", R"(:3:20: "n" is given twice)"},
      {start + "knobs: {vt: 17}", R"(:3:17: "vt" must be an integer from 1 to 16)"},
      {start + "knobs: {thread: 64}", R"(has a knob "thread". Did you mean "threads"?)"},
      {start + "inputs: {input: gone.npy}", "gone.npy: cannot be read"},
      {start + "params: {n: [1, 2], init: [1]}\n    zip: [n, init]", ":4:14: zipped lists must"},
      {start + "require: {speedup_over: cub}", R"(:3:14: "speedup_over" and "at_least" go)"},
      {start + "require: {variant: cub}", ":3:14: this requirement demands nothing"},
      {start + "params: {n: [1}", ":3:19: this is not valid YAML"},
      {"benchmarks:\n\t- op: scan/reduce", "tabs may not indent"},
      {"include: [mine.yaml]", "mine.yaml includes itself"},
      {"include: [" + std::string(300, 'x') + "]", "xx: there is no such file"},
      {"include: [gone.yaml]", "gone.yaml: there is no such file"},
      {"# nothing\n", "mine.yaml: is empty"}};
  for (const auto& it : mistakes) {
    BOOST_TEST(test::contains(test::refusal([&] { test::plan_of(it.first); }), it.second));
  }
}

BOOST_AUTO_TEST_CASE(too_many_cases_are_refused_before_they_are_made) {
  const std::string many = fmt::format("[{}]", fmt::join(std::vector<int>(100, 1), ","));
  const std::string entries = fmt::format("params: {{n: {0}, init: {0}, offset: {0}}}", many);
  BOOST_TEST(test::contains(test::refusal([&] { ids_with(entries); }), "more than 100000 cases"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
