#include <csignal>
#include <fstream>

#include "tests/support/faults.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(resume)

// A run into the folder of an earlier, green one. Its first problem is done, and its second hangs.
struct StuckRun {
  StuckRun() {
    copy_file(std::filesystem::path{test_plugin("faults")}, folder / "libfaults.so");
    folder.write(
        "t.yaml",
        "plugins: [libfaults.so]\nbenchmarks:\n"
        "  - {op: faults/triple, variants: host_right, params: {n: 7}, timing: {budget_s: 0}}\n"
        "  - {op: faults/triple, variants: host_hangs, params: {n: 8}}\n"
        "  - {op: faults/triple, variants: host_right, params: {n: 9}, timing: false}\n");
    BOOST_TEST_REQUIRE(exits_with(run({"--filter", "*n=9"}), 0));
    earlier = contents_of(folder / "o/results.json");
    process = start(folder, {"env", "GPUHARNESS_PROGRESS_SECONDS=0.05", program_path(), "run",
                             "t.yaml", "--out", "o"});
    BOOST_TEST_REQUIRE(comes_to_print(folder, "[2/3] faults/triple/host_hangs/n=8 (running for "));
  }

  [[nodiscard]] Ran run(Arguments options) const {
    options.insert(options.begin(), {"run", "t.yaml", "--out", "o"});
    return run_program(folder, options);
  }

  Ran stop(int signal) const {
    kill(process, signal);
    return finish(folder, process);
  }

  Folder folder;
  std::string earlier;
  pid_t process = 0;
};

BOOST_FIXTURE_TEST_CASE(a_killed_run_is_not_green_and_goes_on_from_its_journal, StuckRun) {
  BOOST_TEST(contains(stop(SIGKILL).err, "[1/3] faults/triple/host_right/n=7\n"));
  BOOST_TEST(exists(folder / "o/UNFINISHED"));
  BOOST_TEST(contains(contents_of(folder / "o/summary.md"), "gpuharness: failed"));
  BOOST_TEST(contains(contents_of(folder / "o/junit.xml"), "interrupted"));
  BOOST_TEST(contents_of(folder / "o/results.previous.json") == earlier);
  BOOST_TEST(contains(run_program(folder, {"report", "o"}).err, "its run has not finished"));

  const std::string journal = contents_of(folder / "o/journal.jsonl");
  const auto first = nlohmann::json::parse(journal.substr(journal.find('\n')));
  folder.write("o/journal.jsonl", journal + R"([{"id":"faults/triple/host_hangs/n=8","outc)");
  const Ran resumed = run({"--resume", "--timeout", "2"});
  BOOST_TEST(exits_with(resumed, 1));
  const auto cases = nlohmann::json::parse(contents_of(folder / "o/results.json"))["cases"];
  BOOST_TEST(cases[0]["timing"] == first[0]["outcome"]["timing"]);
  BOOST_TEST(cases[0].contains("throughput"));
  BOOST_TEST(cases[1]["status"] == "timeout");
  BOOST_TEST(cases[2]["status"] == "passed");
  BOOST_TEST(!exists(folder / "o/UNFINISHED"));

  const Ran again = run({"--resume"});
  BOOST_TEST(exits_with(again, 1));
  BOOST_TEST(contains(again.err, "Cases already finished: 3."));
}

BOOST_FIXTURE_TEST_CASE(another_run_can_neither_resume_it_nor_share_its_folder, StuckRun) {
  BOOST_TEST(contains(run({"--resume"}).err, "another run is writing here"));
  BOOST_TEST(exits_with(stop(SIGTERM), 128 + SIGTERM));
  const std::string journal = contents_of(folder / "o/journal.jsonl");
  const auto refuses = [&](Arguments options, const std::string& what) {
    options.emplace_back("--resume");
    const Ran ran = run(options);
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, "cannot be resumed, because that run had another " + what));
  };
  refuses({"--seed", "2"}, "seed");
  refuses({"--check-only"}, "config");
  std::ofstream{folder / "t.yaml", std::ios::app}
      << "  - {op: faults/triple, variants: host_right}";
  refuses({}, "config");
  std::ofstream{folder / "libfaults.so", std::ios::app} << "rebuilt";
  refuses({}, "build");
  BOOST_TEST(contents_of(folder / "o/journal.jsonl") == journal);
  BOOST_TEST(contents_of(folder / "o/results.previous.json") == earlier);
}

// The host has no sanitizers, so the journal is edited to say that its case still waits for them.
BOOST_AUTO_TEST_CASE(a_case_that_the_sanitizers_had_not_reached_goes_to_them_on_resuming) {
  const Folder folder;
  const Arguments options{"--resume", "--check-only"};
  const Ran first = run_config(folder, triple_config("variants: host_right"), options);
  BOOST_TEST(contains(first.err, "There is no run to resume"));
  std::string journal = contents_of(folder / "reports/latest/journal.jsonl");
  const std::string key = R"("awaits_sanitizers":)";
  folder.write("reports/latest/journal.jsonl",
               journal.replace(journal.find(key + "false") + key.size(), 5, "true"));

  const auto with_sanitizer = [&](const std::string& script) {
    permissions(folder.write("bin/compute-sanitizer", "#!/bin/sh\n" + script),
                std::filesystem::perms::owner_all);
    return run_with_variables(folder, {"PATH=bin"},
                              {"run", "test.yaml", "--resume", "--check-only"});
  };
  const Ran interrupted = with_sanitizer("kill -TERM $PPID; exec /bin/sleep 60");
  BOOST_TEST(exits_with(interrupted, 128 + SIGTERM));
  BOOST_TEST(interrupted.only_case()["defences_not_run"]["memcheck"] == "the run was interrupted");

  const Ran resumed = with_sanitizer(R"(echo '========= ERROR SUMMARY: 0 errors' >"$4")");
  BOOST_TEST(exits_with(resumed, 0));
  BOOST_TEST(resumed.only_case()["defences"].back() == "racecheck");
  BOOST_TEST(!resumed.only_case()["defences_not_run"].contains("memcheck"));
  BOOST_TEST(std::distance(std::filesystem::directory_iterator{folder / "reports"}, {}) == 2);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
