#include "tests/support/faults.hpp"
#include "tests/support/needs.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(run)

const char* const small_reduce = "benchmarks: [{op: scan/reduce, params: {n: 100}, timing: false}]";

// As on a machine that has no GPU.
Ran run_without_gpu(const Arguments& options) {
  const Folder folder;
  folder.write("test.yaml", small_reduce);
  Arguments command{"env", "CUDA_VISIBLE_DEVICES=", program_path(), "run", "test.yaml"};
  command.insert(command.end(), options.begin(), options.end());
  return finish(folder, start(folder, command));
}

// What the program shows on a terminal, which util-linux's `script` provides.
std::string on_a_terminal(const std::string& no_color) {
  const Folder folder;
  folder.write("test.yaml", small_reduce);
  const Arguments command{"env",
                          "TERM=xterm",
                          "NO_COLOR=" + no_color,
                          "PROGRAM=" + program_path(),
                          "script",
                          "-qec",
                          R"("$PROGRAM" run test.yaml --device host)",
                          "/dev/null"};
  return finish(folder, start(folder, command)).out;
}

TEST_ON_EACH_DEVICE(a_passed_case_has_accuracy_times_and_throughput) {
  const Folder folder;
  const Ran ran = run_config(folder, triple_config("variants: " + device + "_right"));
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  const auto& result = ran.only_case();
  BOOST_TEST(result["params"]["n"] == 4097);
  BOOST_TEST(result["accuracy"]["checked"] == 4097);
  BOOST_TEST(result["accuracy"]["bound_used"] > 0.5);  // one rounding comes near its bound
  BOOST_TEST(result["memory"]["scratch_bytes"] == 4 * 4097);

  const auto& timing = result["timing"];
  BOOST_TEST(timing["samples_s"].size() >= 10);
  BOOST_TEST(timing["ci95_s"][0] <= timing["median_s"]);
  BOOST_TEST(timing["ci95_s"][1] >= timing["median_s"]);
  BOOST_TEST(timing["stages"]["triple"] > 0);
  const double bytes =
      result["throughput"]["bytes_per_s"].get<double>() * timing["median_s"].get<double>();
  BOOST_TEST(bytes == 8 * 4097.0, boost::test_tools::tolerance(1e-9));
  BOOST_TEST(contains(contents_of(folder / "reports/latest/benchmark.json"), "_right/_median"));
  if (device == "cuda") BOOST_TEST(ran.results["environment"]["gpu"].is_string());
}

TEST_ON_EACH_DEVICE(a_spin_is_never_timed_as_shorter_than_it_is) {
  const Ran ran =
      run_config("benchmarks: [{op: timer/spin, params: {us: 100}}]", {"--device", device});
  for (const auto& seconds : ran.only_case()["timing"]["samples_s"]) BOOST_TEST(seconds >= 99e-6);
}

BOOST_AUTO_TEST_CASE(without_a_gpu_host_variants_run_and_the_summary_says_so) {
  const Ran ran = run_without_gpu({});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(ran.only_case("/host/")["status"] == "passed");
  BOOST_TEST(ran.only_case("/cub/")["status"] == "skipped");
  BOOST_TEST(ran.only_case("/cub/")["reason"] == ran.results["environment"]["no_gpu_reason"]);
  BOOST_TEST(contains(ran.out, "1 passed, 0 failed, 5 skipped"));
  BOOST_TEST(contains(ran.out, "no cuda variant was checked"));
}

BOOST_AUTO_TEST_CASE(a_run_that_checks_nothing_exits_3) {
  BOOST_TEST(exits_with(run_without_gpu({"--device", "cuda"}), 3));
  BOOST_TEST(exits_with(run_without_gpu({"--filter", "*/cub/*"}), 3));
  const Ran declined = run_config(triple_config("variants: host_declines, timing: false"));
  BOOST_TEST(exits_with(declined, 3));
  BOOST_TEST(declined.only_case()["reason"] == "n is odd");
}

BOOST_AUTO_TEST_CASE(bad_usage_exits_2_before_anything_runs) {
  const std::vector<std::pair<Arguments, std::string>> mistakes{
      {{"--seed", "-1"}, R"("--seed" must be an integer)"},
      {{"--device", "gpu"}, R"("--device" cannot be "gpu")"},
      {{"--colour"}, "--colour"},
      {{"gone.yaml"}, "gone.yaml: cannot be read"},
      {{"--out", "test.yaml/x"}, "test.yaml/x: cannot write to this folder"}};
  for (const auto& [options, message] : mistakes) {
    const Ran ran = run_config(small_reduce, options);
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, message));
    BOOST_TEST(ran.out.empty());
  }
}

BOOST_AUTO_TEST_CASE(a_config_may_come_through_a_pipe) {
  const Folder folder;
  const std::string script =
      R"(echo 'benchmarks: [{op: timer/spin}]' | "$0" run /dev/stdin --device host --dry-run)";
  const Ran ran = finish(folder, start(folder, {"sh", "-c", script, program_path()}));
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(ran.out == "timer/spin/host/\n");
}

// A limit on the size of files stands in for the disk.
BOOST_AUTO_TEST_CASE(a_full_disk_exits_2_and_keeps_the_earlier_results) {
  const Folder folder;
  folder.write("test.yaml", small_reduce);
  run_program(folder, {"run", "test.yaml", "--device", "host", "--out", "kept"});
  const std::string earlier = contents_of(folder / "kept/results.json");
  const std::string script =
      R"(trap '' XFSZ; ulimit -f 2; exec "$0" run test.yaml --device host --check-only --out kept)";
  const Ran ran = finish(folder, start(folder, {"sh", "-c", script, program_path()}));
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(contains(ran.err, "results.json: cannot be written: File too large"));
  BOOST_TEST(contents_of(folder / "kept/results.previous.json") == earlier);
  BOOST_TEST(!exists(folder / "kept/results.json"));
  BOOST_TEST(contains(contents_of(folder / "kept/summary.md"), "gpuharness: failed"));
}

BOOST_AUTO_TEST_CASE(a_missed_requirement_fails_the_gate) {
  const Ran ran = run_config(
      triple_config("variants: host_right, timing: false, require: {bound_used_at_most: 0.01}"));
  BOOST_TEST(exits_with(ran, 1));
  BOOST_TEST(ran.only_case()["status"] == "passed");
  BOOST_TEST(contains(ran.out, "required at test.yaml:3:"));
}

TEST_ON_EACH_DEVICE(a_case_too_large_for_the_machine_fails_with_its_size) {
  const Ran ran = run_config(triple_config("params: {n: 2^44}, variants: " + device + "_right"),
                             {"--check-only"});
  BOOST_TEST(exits_with(ran, 1));
  BOOST_TEST(contains(ran.only_case()["reason"], "too large: it needs"));
}

BOOST_AUTO_TEST_CASE(dry_run_prints_the_ids_and_runs_nothing) {
  const Ran ran = run_config(small_reduce, {"--dry-run", "--device", "host"});
  BOOST_TEST(ran.out == "scan/reduce/host/n=100\n");
  BOOST_TEST(ran.results.is_null());
}

BOOST_AUTO_TEST_CASE(the_printed_command_repeats_a_failure_and_nothing_else) {
  const Folder folder;
  folder.write("it's here.yaml", triple_config("variants: [host_right, host_ten_bit_mantissa]"));
  const Ran first = run_program(folder, {"run", "it's here.yaml", "--seed", "77", "--check-only"});
  const auto& failure = first.only_case("ten_bit");
  const std::string again = failure["again"];
  BOOST_TEST(contains(first.out, "  again: " + again));

  const std::string script = R"(gpuharness() { "$0" "$@" --check-only; }; )" + again;
  const Ran second = finish(folder, start(folder, {"sh", "-c", script, program_path()}));
  BOOST_TEST(second.only_case()["details"] == failure["details"]);
  BOOST_TEST(contains(failure["details"][0], ", allowed "));
}

BOOST_AUTO_TEST_CASE(a_terminal_gets_progress_and_colour_unless_no_color_is_set) {
  BOOST_TEST(contains(on_a_terminal(""), "\x1b[32mpassed"));
  const std::string plain = on_a_terminal("1");
  BOOST_TEST(contains(plain, "[1/1] scan/reduce/host/n=100"));
  BOOST_TEST(plain.find('\x1b') == std::string::npos);

  const Ran piped = run_without_gpu({});
  BOOST_TEST((piped.out + piped.err).find_first_of("\x1b\r") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(every_shipped_config_is_valid) {
  for (const auto& file : std::filesystem::directory_iterator{shipped_config("")}) {
    // python.yaml needs JAX and PyTorch, so the Python tests run it.
    if (file.is_directory() || file.path().filename() == "python.yaml") continue;
    BOOST_TEST(exits_with(run_program(Folder{}, {"run", file.path(), "--dry-run"}), 0));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
