// The tools are stood in for by scripts, which note their arguments and run the program.
#include "tests/support/faults.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(profile)

struct MadeUpTools {
  // `body` sees the report's path as $report, and the program's command as "$@".
  void install(const std::string& name, const std::string& body) const {
    const auto script = folder.write("bin/" + name, R"(#!/bin/sh
if [ "$1" = --import ]; then exec /bin/cat "$2"; fi
printf '%s\n' "$@" >arguments
while [ "${1##*/}" != gpuharness ]; do
  case $1 in --export | --output | --log-file) report=$2 ;; esac
  shift
done
)" + body);
    permissions(script, std::filesystem::perms::owner_all);
  }

  Ran profile(const std::string& variant, const Arguments& options) const {
    folder.write("t.yaml", triple_config("params: {n: 1024}, variants: " + variant));
    // As in a task of srun, which changes nothing.
    Arguments command{"env",
                      "PATH=" + (folder / "bin").string(),
                      "SLURM_STEP_NUM_TASKS=4",
                      "SLURM_PROCID=3",
                      program_path(),
                      "profile",
                      "t.yaml",
                      "--device",
                      "host"};
    command.insert(command.end(), options.begin(), options.end());
    return finish(folder, start(folder, command));
  }

  [[nodiscard]] std::string arguments() const { return contents_of(folder / "arguments"); }

  Folder folder;
};

BOOST_FIXTURE_TEST_CASE(a_missing_tool_is_named, MadeUpTools) {
  const Ran ran = profile("host_right", {"--tool", "nsys"});
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(contains(ran.err, "nsys is not on the PATH. Install Nsight Systems"));
}

BOOST_FIXTURE_TEST_CASE(dram_counters_are_found_under_their_other_names, MadeUpTools) {
  folder.write("made.csv",
               R"("ID","Kernel Name","dram__bytes_op_read.sum","dram__bytes_op_write.sum"
"0","k","12,288","4,096"
)");
  install("ncu", R"(/bin/cat made.csv >"$report"; exec "$@")");
  BOOST_TEST(contains(profile("host_right", {}).out, "12.0 KiB  4.00 KiB       2.00x"));
}

BOOST_FIXTURE_TEST_CASE(counters_are_added_up_by_kernel_and_held_to_the_least_bytes, MadeUpTools) {
  folder.write("made.csv", R"(==WARNING== no table yet
"ID","Kernel Name","dram__bytes_read.sum","dram__bytes_write.sum","launch__registers_per_thread","mine.sum"
"","","byte","byte","register/thread",""
"0","k<a, b>","4,096","4,096","40","1"
"1","other","0","0","16","n/a"
"2","k<a, b>","8,192","0","40","2"
)");
  install("ncu", R"(/bin/cat made.csv >"$report"; exec "$@")");
  const Ran ran = profile("host_right", {"--metrics", "mine,absent", "--", "--set", "full", "a b"});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(contains(ran.out, "k<a, b>            2   12.0 KiB  4.00 KiB       2.00x         40"));
  BOOST_TEST(contains(ran.out, "mine.sum 3, absent was not collected"));
  BOOST_TEST(contains(ran.err, "--clock-control none --set full 'a b' "));
  BOOST_TEST(contains(ran.err, "-profile/faults_triple_host_right_"));
  BOOST_TEST(contains(arguments(), "--profile-from-start\noff\n"));
  BOOST_TEST(contains(arguments(), "\n--capture\n"));
  BOOST_TEST(!contains(arguments(), "basic"));
  BOOST_TEST(ran.results["environment"]["profiler"] == "ncu");
}

BOOST_FIXTURE_TEST_CASE(a_finding_of_the_sanitizer_fails_the_case, MadeUpTools) {
  install("compute-sanitizer", R"(/bin/cat said >"$report"; exec "$@")");
  const auto after_saying = [&](const std::string& text) {
    folder.write("said", "========= COMPUTE-SANITIZER\n" + text);
    return profile("host_right", {"--tool", "sanitizer"});
  };
  BOOST_TEST(exits_with(after_saying("========= ERROR SUMMARY: 0 errors\n"), 0));
  BOOST_TEST(contains(arguments(), "--bare-buffers"));
  const Ran found = after_saying("========= Invalid read\n========= ERROR SUMMARY: 10 errors\n");
  BOOST_TEST(exits_with(found, 1));
  BOOST_TEST(found.only_case()["reason"] ==
             "the sanitizer found: Invalid read (ERROR SUMMARY: 10 errors)");
  BOOST_TEST(after_saying("").only_case()["reason"] == "the sanitizer gave no verdict");
}

BOOST_FIXTURE_TEST_CASE(a_wrong_case_a_crash_and_a_failing_tool_are_never_green, MadeUpTools) {
  const auto reason = [&](const std::string& variant) -> std::string {
    const Ran ran =
        profile(variant, {"--tool", "nsys", "--timeout", variant == "host_hangs" ? "1" : "60"});
    BOOST_TEST(exits_with(ran, 1));
    return ran.only_case()["reason"];
  };
  install("nsys", R"(: >"$report"; exec "$@")");
  BOOST_TEST(contains(reason("host_gives_nan"), "is NaN or infinite"));
  BOOST_TEST(contains(reason("host_aborts"), "the case gave no result"));
  BOOST_TEST(contains(reason("host_hangs"), "timed out after 1 s"));
  install("nsys", R"(exec "$@")");
  BOOST_TEST(contains(reason("host_right"), "the tool wrote no report"));
}

BOOST_AUTO_TEST_CASE(times_taken_under_a_profiler_are_marked) {
  const Folder folder;
  folder.write("t.yaml", triple_config("timing: {budget_s: 0}, variants: host_right"));
  const Ran ran = finish(folder, start(folder, {"env", "NSYS_PROFILING_SESSION_ID=1",
                                                program_path(), "run", "t.yaml"}));
  BOOST_TEST(ran.results["environment"]["profiler"] == "nsys");
  BOOST_TEST(contains(ran.out, "; under nsys"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
