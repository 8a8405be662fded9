#include <set>

#include "tests/support/faults.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(report_command)

using Names = std::set<std::string>;

const Names derived{"benchmark.json", "junit.xml", "report.html", "results.csv", "summary.md"};

Names files_in(const std::filesystem::path& folder) {
  Names names;
  for (const auto& file : std::filesystem::directory_iterator{folder}) {
    names.insert(file.path().filename());
  }
  return names;
}

struct FailedRun {
  Folder folder;
  Ran ran = run_config(
      folder, triple_config("variants: [host_right, host_leaves_one], timing: {budget_s: 0}"),
      {"--out", "first"});
};

BOOST_FIXTURE_TEST_CASE(it_makes_the_same_files_as_the_run, FailedRun) {
  BOOST_TEST(exits_with(ran, 1));
  BOOST_TEST(exits_with(run_program(folder, {"report", "first", "--out", "again"}), 0));
  BOOST_TEST(files_in(folder / "again") == derived);
  for (const std::string& name : derived) {
    BOOST_TEST((contents_of(folder / "again" / name) == contents_of(folder / "first" / name)),
               name);
  }
}

BOOST_FIXTURE_TEST_CASE(by_default_it_writes_beside_the_file_and_spares_results_json, FailedRun) {
  folder.write("kept/mine.json", contents_of(folder / "first/results.json"));
  folder.write("kept/results.json", "another run");
  BOOST_TEST(exits_with(run_program(folder, {"report", "kept/mine.json"}), 0));
  BOOST_TEST(contains(contents_of(folder / "kept/summary.md"), "1 passed, 1 failed"));
  BOOST_TEST(contents_of(folder / "kept/results.json") == "another run");
}

BOOST_FIXTURE_TEST_CASE(a_foreign_file_exits_2_and_writes_nothing, FailedRun) {
  const Ran refused = run_program(folder, {"report", "first/benchmark.json", "--out", "none"});
  BOOST_TEST(exits_with(refused, 2));
  BOOST_TEST(contains(refused.err, "benchmark.json: does not hold the results of a run"));
  BOOST_TEST(!std::filesystem::exists(folder / "none"));
}

// A limit on the size of files stands in for the disk. Only the page is too large for it.
BOOST_FIXTURE_TEST_CASE(a_disk_that_fills_leaves_no_half_page_and_no_stale_one, FailedRun) {
  const std::string script =
      R"(trap '' XFSZ; ulimit -f 64; exec "$0" run test.yaml --check-only --seed 2 --out first)";
  const Ran full = finish(folder, start(folder, {"sh", "-c", script, program_path()}));
  BOOST_TEST(exits_with(full, 2));
  BOOST_TEST(contains(full.err, "report.html: cannot be written: File too large"));
  BOOST_TEST(files_in(folder / "first") ==
             (Names{"UNFINISHED", "benchmark.json", "journal.jsonl", "junit.xml", "results.csv",
                    "results.json", "results.previous.json", "summary.md"}));
  BOOST_TEST(contains(contents_of(folder / "first/summary.md"), "seed 2"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
