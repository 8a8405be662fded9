#include "tests/harness/report/made_up.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(compare_command)

struct SavedRuns {
  Folder folder;

  SavedRuns() {
    save("old/results.json", {timed_case("a", 103.2e-6), timed_case("b", 1e-3)});
    save("slow.json", {timed_case("a", 106.2e-6), timed_case("b", 1e-3)});
    save("part.json", {timed_case("b", 1e-3)});
  }

  void save(const std::string& name, const std::vector<gpuharness::CaseResult>& cases) const {
    folder.write(name, written_by(gpuharness::write_results_json, results_of(cases)));
  }

  [[nodiscard]] Ran compare(Arguments arguments) const {
    arguments.insert(arguments.begin(), "compare");
    return run_program(folder, arguments);
  }
};

BOOST_FIXTURE_TEST_CASE(a_slower_case_exits_1_and_a_faster_one_0, SavedRuns) {
  const Ran slower = compare({"old", "slow.json"});
  BOOST_TEST(exits_with(slower, 1));
  BOOST_TEST(contains(slower.out, "scan/reduce/a/n=8  slower    103 µs   106 µs   +2.9%"));
  BOOST_TEST(contains(slower.out, "comparison failed: 1 slower, 1 same"));
  BOOST_TEST(exits_with(compare({"slow.json", "old"}), 0));
  BOOST_TEST(exits_with(compare({"old", "slow.json", "--threshold", "0.05"}), 0));
}

BOOST_FIXTURE_TEST_CASE(part_of_a_baseline_passes_only_as_a_subset, SavedRuns) {
  const Ran whole = compare({"old", "part.json"});
  BOOST_TEST(exits_with(whole, 1));
  BOOST_TEST(contains(whole.out, "give --subset"));
  const Ran part = compare({"old", "part.json", "--subset"});
  BOOST_TEST(exits_with(part, 0));
  BOOST_TEST(contains(part.out, "1 same, 1 left out"));
}

BOOST_FIXTURE_TEST_CASE(bad_usage_and_bad_files_exit_2, SavedRuns) {
  folder.write("cut.json", contents_of(folder / "slow.json").substr(0, 900));
  for (const auto& [arguments, message] : std::vector<std::pair<Arguments, std::string>>{
           {{"old"}, "NEW is required"},
           {{"old", "."}, "results.json: cannot be read"},
           {{"cut.json", "old"}, "cut.json: is cut short"},
           {{"old", "old", "--threshold", "5"}, "must be a number from 0 to 1"},
           {{"old", "old", "--threshold", "nan"}, "must be a number from 0 to 1"}}) {
    const Ran ran = compare(arguments);
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, message));
  }
}

BOOST_FIXTURE_TEST_CASE(the_stored_comparison_reaches_a_report_made_later, SavedRuns) {
  BOOST_TEST(exits_with(compare({"old", "slow.json", "--out", "both"}), 1));
  BOOST_TEST(exits_with(run_program(folder, {"report", "both", "--out", "later"}), 0));
  BOOST_TEST(contains(contents_of(folder / "later/summary.md"), "**slower**"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
