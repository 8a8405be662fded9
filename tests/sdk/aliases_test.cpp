#include "harness/loader/loaded_plugins.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(aliases)

// The late build as it is, and the early one as "old".
Ran race(const std::string& entries) {
  return run_config("benchmarks: [{op: mine/count, timing: false, " + entries + "}]",
                    {"--plugin", "old=" + test_plugin("early_build"), "--plugin",
                     test_plugin("late_build"), "--device", "host"});
}

BOOST_AUTO_TEST_CASE(each_build_runs_its_own_code_against_the_plain_builds_reference) {
  const Ran ran = race("variants: loop, params: {n: [7, 101]}");
  BOOST_TEST(exits_with(ran, 1));
  BOOST_TEST(ran.results["cases"].size() == 4);
  BOOST_TEST(ran.only_case("/loop/n=101")["status"] == "passed");
  BOOST_TEST(ran.only_case("/loop.old/n=101")["status"] == "failed");
  BOOST_TEST(ran.only_case("/loop.old/n=7")["status"] == "passed");
  BOOST_TEST(ran.only_case("/loop.old/n=7")["metrics"]["release"] == 2);
  BOOST_TEST(contains(ran.only_case("/loop.old/n=101")["again"], "--plugin"));
  BOOST_TEST(race("variants: loop.old").only_case()["variant"] == "loop.old");
}

BOOST_AUTO_TEST_CASE(builds_that_make_different_jobs_of_a_config_are_not_raced) {
  const auto old_case = [](const std::string& params) {
    const auto it = race("variants: loop.old, params: " + params).only_case();
    return it["status"].get<std::string>() + ": " + it["reason"].get<std::string>();
  };
  BOOST_TEST(contains(old_case("{drifts: true}"),
                      R"(failed: mine.old and mine differ in the buffer "y")"));
  BOOST_TEST(contains(old_case("{other_default: true}"), R"(default of the parameter "first")"));
  BOOST_TEST(contains(old_case("{novelty: true}"),
                      R"(skipped: in mine.old, mine/count has no parameter "novelty")"));
}

BOOST_AUTO_TEST_CASE(a_config_gives_aliases_with_paths_from_its_own_folder) {
  const Folder folder;
  folder.write("a=b/early.so", contents_of(test_plugin("early_build")));
  folder.write("a=b/late/late.so", contents_of(test_plugin("late_build")));
  folder.write("a=b/race.yaml",
               "plugins: [{as: old, path: early.so}, {path: late, as: new}]\n"
               "benchmarks:\n"
               "  - {op: mine/count, variants: loop, timing: false,\n"
               "     require: {variant: loop, bound_used_at_most: 0}}\n");
  const Ran ran = run_program(folder, {"run", "a=b/race.yaml", "--device", "host"});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.only_case("/loop.new/")["metrics"]["release"] == 1);
  BOOST_TEST(ran.results["requirements"].size() == 2);
  BOOST_TEST(ran.results["environment"]["plugins"].back()["name"] == "mine.new");
  BOOST_TEST(contains(run_program(folder, {"list", "mine", "--plugin", "a=b/early.so"}).out,
                      "variants: loop, other"));
}

BOOST_AUTO_TEST_CASE(one_file_may_race_itself) {
  const std::string file = test_plugin("late_build");
  const gpuharness::Catalog catalog =
      gpuharness::LoadedPlugins{{"a=" + file, "b=" + file, "a=" + file}}.catalog();
  BOOST_TEST(catalog.operations.size() == 1);
  BOOST_TEST(catalog.operation("mine/count").variants.size() == 4);
  BOOST_TEST(catalog.operation("mine/count").variant("loop.b").alias == "b");
}

BOOST_AUTO_TEST_CASE(a_bad_alias_exits_2_with_its_place) {
  const std::vector<std::pair<std::string, std::string>> causes{
      {"{path: ., as: a b}", R"(test.yaml:1:25: the alias name "a b" must be)"},
      {"{as: old}", R"(test.yaml:1:11: this plugin has no "path")"},
      {"{path: ., alias: old}", R"(unknown key "alias")"}};
  for (const auto& [entry, message] : causes) {
    const Ran ran = run_config("plugins: [" + entry + "]");
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, message));
  }
  BOOST_TEST(contains(run_program(Folder{}, {"list", "--plugin", "old="}).err, "ALIAS=PATH"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
