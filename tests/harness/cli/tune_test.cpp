#include "tests/support/npy_file.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(tune)

Ran tune_knobbed(const Folder& folder, const std::string& entries) {
  folder.write("my: configs/t.yaml",
               "benchmarks: [{op: faults/knobbed, timing: {budget_s: 0}, " + entries + "}]");
  return run_program(folder, {"tune", "my: configs/t.yaml", "--plugin", test_plugin("faults"),
                              "--device", "host"});
}

BOOST_AUTO_TEST_CASE(a_wrong_or_crashing_setting_cannot_win_and_the_winner_runs_as_a_config) {
  const Folder folder;
  folder.write("my: configs/#x.npy", npy_file("<f4", "(2,)", raw_bytes<float>({1, 2})));
  const Ran tuned = tune_knobbed(folder, "params: {n: 2}, inputs: {x: '#x.npy'}");
  BOOST_TEST_REQUIRE(exits_with(tuned, 0));
  BOOST_TEST(contains(tuned.out, "tried 4 of 4 settings"));
  BOOST_TEST(contains(tuned.out, "dropped  way=0  failed"));
  BOOST_TEST(contains(tuned.out, "dropped  way=3  crashed"));

  const Ran ran = run_program(folder, {"run", "reports/latest/tuned.yaml", "--check-only"});
  BOOST_TEST(exits_with(ran, 0));
  const int way = ran.only_case()["knobs"]["way"];
  BOOST_TEST((way == 1 || way == 2));
  BOOST_TEST(ran.only_case()["inputs"]["x"] == "../../my: configs/#x.npy");
}

BOOST_AUTO_TEST_CASE(a_knob_that_the_config_sets_is_left_alone) {
  const Ran ran = tune_knobbed(Folder{}, "knobs: {way: 2}");
  BOOST_TEST(exits_with(ran, 3));
  BOOST_TEST(contains(ran.err, "Nothing to tune"));
}

BOOST_AUTO_TEST_CASE(the_default_stays_unless_a_rival_is_measurably_faster) {
  const auto keeps_default = [](const std::string& saving) {
    const Folder folder;
    folder.write("t.yaml",
                 "benchmarks: {op: waits/wait, timing: {budget_s: 0, min_samples: 30}, "
                 "params: {saving: " +
                     saving + "}}");
    const Ran ran = run_program(folder, {"tune", "t.yaml", "--plugin", test_plugin("waits"),
                                         "--device", "host", "--out", "out"});
    BOOST_TEST_REQUIRE(exits_with(ran, 0));
    return contents_of(folder / "out/tuned.yaml").find("block: 1") != std::string::npos;
  };
  BOOST_TEST(keeps_default("0"));
  BOOST_TEST(keeps_default("2"));
  BOOST_TEST(!keeps_default("450"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
