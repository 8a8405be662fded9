#include <chrono>
#include <csignal>
#include <fstream>
#include <thread>

#include "tests/support/faults.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(worker)

template <class Condition>
bool comes_true(const Condition& condition) {
  for (int tries = 0; tries < 1500 && !condition(); ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  return condition();
}

// A run whose first problem has passed, and whose second hangs.
struct HangingRun {
  HangingRun() {
    folder.write("test.yaml", triple_config("variants: host_right, params: {n: 64}") +
                                  "  - {op: faults/triple, variants: [host_hangs, host_throws]}\n");
    supervisor = start(folder, {program_path(), "run", "test.yaml", "--check-only"});
    const auto printed = [&] { return contents_of(folder / ".err"); };
    BOOST_TEST_REQUIRE(comes_true([&] { return contains(printed(), " hangs\n"); }));
    worker = std::stoi(printed().substr(printed().find("process ") + 8));
  }

  // A process that has ended has no command line, also while nobody has reaped it.
  [[nodiscard]] bool worker_is_gone() const {
    return std::ifstream{"/proc/" + std::to_string(worker) + "/cmdline"}.peek() == EOF;
  }

  Folder folder;
  pid_t supervisor = 0;
  pid_t worker = 0;
};

BOOST_FIXTURE_TEST_CASE(results_so_far_survive_ctrl_c, HangingRun) {
  kill(-supervisor, SIGINT);  // to the whole group, as a terminal does
  const Ran ran = finish(folder, supervisor);
  BOOST_TEST(exits_with(ran, 128 + SIGINT));
  BOOST_TEST(ran.only_case("right")["status"] == "passed");
  BOOST_TEST(ran.only_case("hangs")["reason"] == "the run was interrupted");
  BOOST_TEST(ran.only_case("throws")["status"] == "skipped");
  BOOST_TEST(ran.results["environment"]["interrupted"] == true);
  BOOST_TEST(worker_is_gone());
}

BOOST_FIXTURE_TEST_CASE(no_worker_outlives_a_killed_supervisor, HangingRun) {
  BOOST_TEST(worker != supervisor);
  BOOST_TEST(!worker_is_gone());
  kill(supervisor, SIGKILL);
  BOOST_TEST(finish(folder, supervisor).status == -SIGKILL);
  BOOST_TEST(comes_true([&] { return worker_is_gone(); }));
}

BOOST_AUTO_TEST_CASE(in_process_judges_alike_and_lets_a_crash_reach_the_debugger) {
  const Arguments options{"--in-process", "--check-only"};
  const Ran ran = run_config(triple_config("variants: [host_leaves_one, host_right]"), options);
  BOOST_TEST(ran.only_case("leaves_one")["status"] == "failed");
  BOOST_TEST(ran.only_case("right")["status"] == "passed");
  BOOST_TEST(run_config(triple_config("variants: host_aborts"), options).status == -SIGABRT);
}

BOOST_AUTO_TEST_CASE(a_reference_runs_once_for_all_variants_and_its_prints_avoid_the_tables) {
  const Ran ran = run_config(triple_config(
      "variants: [host_right, host_gives_nan, host_wrong_when_timed], timing: false"));
  BOOST_TEST(contains(ran.err, "the reference runs"));
  BOOST_TEST(ran.err.find("the reference runs") == ran.err.rfind("the reference runs"));
  BOOST_TEST(!contains(ran.out, "the reference runs"));
}

BOOST_AUTO_TEST_CASE(an_in_place_buffer_is_restored_before_every_launch) {
  const Ran ran = run_config("benchmarks: [{op: faults/increment, repeat: 3}]",
                             {"--plugin", test_plugin("faults"), "--device", "host"});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(ran.only_case()["timing"]["warm_launches"] == 1);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
