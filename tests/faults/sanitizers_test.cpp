// The handling of compute-sanitizer, with a script in its place.
#include "harness/run/sanitizers.hpp"

#include <omp.h>

#include <cstdlib>

#include "harness/common/child_process.hpp"
#include "harness/profile/sanitizer_report.hpp"
#include "tests/faults/catches.hpp"

namespace test {
namespace {

using gpuharness::Status;

// It notes each call, and reports a race if the batch holds a variant called "racy". On the variant
// "fatal" it crashes, and leaves a child that holds the lock of the file "child". With the file
// "exclusive", it fails while another copy of it runs. With the file "shim", it attaches only if it
// follows child processes. With the file "jax", it attaches only if it does not.
constexpr const char* fake_sanitizer = R"(#!/bin/bash
echo "$2" >> "${0%/*}/calls"
if [[ -e ${0%/*}/exclusive ]]; then
  /bin/mkdir "${0%/*}/in_use" || exit 1
  /bin/sleep 0.2
  /bin/rmdir "${0%/*}/in_use"
fi
if /bin/grep -q fatal "${@: -1}"; then
  exec 9> "${0%/*}/child"
  /usr/bin/flock --shared 9
  /bin/sleep 60 &
  ulimit -c 0
  kill -SEGV $$
fi
if [[ -e ${0%/*}/refuses ]]; then
  printf '========= Error: Device not supported.\n========= ERROR SUMMARY: 1 error\n' > "$4"
elif [[ -e ${0%/*}/shim && $* == *application-only* ]] ||
  [[ -e ${0%/*}/jax && $* != *application-only* ]]; then
  printf '========= Error: CUDA initialized before\n========= ERROR SUMMARY: 1 error\n' > "$4"
elif [[ $2 == racecheck ]] && /bin/grep -q racy "${@: -1}"; then
  printf '========= Error: Race reported\n========= RACECHECK SUMMARY: 1 hazard displayed\n' > "$4"
else
  echo '========= ERROR SUMMARY: 0 errors' > "$4"
fi
)";

struct FakeSanitizer {
  FakeSanitizer() {
    permissions(folder.write("compute-sanitizer", fake_sanitizer),
                std::filesystem::perms::owner_all);
    setenv("PATH", folder.path().c_str(), 1);
    setenv("XDG_CACHE_HOME", folder.path().c_str(), 1);
    environment.plugins.resize(1);
    omp_set_num_threads(16);
  }
  ~FakeSanitizer() {
    setenv("PATH", path.c_str(), 1);
    omp_set_num_threads(threads);
  }
  FakeSanitizer(const FakeSanitizer&) = delete;
  FakeSanitizer& operator=(const FakeSanitizer&) = delete;

  // Returns the tools that were started.
  std::string run(const std::vector<const char*>& variants, std::uint64_t buffer_bytes = 1000) {
    std::vector<gpuharness::CaseToSanitize> cases(variants.size());
    outcomes.assign(cases.size(), {});
    for (std::size_t i = 0; i < cases.size(); ++i) {
      outcomes.at(i).status = Status::passed;
      outcomes.at(i).memory = {.buffer_bytes = buffer_bytes};
      cases[i].job.id = cases[i].job.variant = variants.at(i);
      cases[i].job.problem.op = "faults/triple";
      cases[i].outcome = &outcomes.at(i);
    }
    folder.write("calls", "");
    run_sanitizers(cases, {}, options, {catalog, environment});
    return contents_of(folder / "calls");
  }

  const std::string path = std::getenv("PATH");
  const int threads = omp_get_max_threads();
  Folder folder;
  gpuharness::Catalog catalog = gpuharness::LoadedPlugins{{test_plugin("faults")}}.catalog();
  gpuharness::Environment environment;
  gpuharness::RunOptions options;
  std::vector<gpuharness::Outcome> outcomes;
};

BOOST_FIXTURE_TEST_SUITE(sanitizers, FakeSanitizer)

BOOST_AUTO_TEST_CASE(clean_cases_share_one_process_for_each_tool_and_are_remembered) {
  const std::string both = "memcheck\nracecheck\n";
  BOOST_TEST(run({"a", "b", "c"}) == both);
  BOOST_TEST(run({"a", "b", "c"}) == "");
  BOOST_TEST(outcomes[2].defences == (std::vector<std::string>{"memcheck", "racecheck"}));
  environment.plugins[0].sha256 = "of another build";
  BOOST_TEST(run({"a", "b", "c"}) == both);
  options.no_cache = true;
  BOOST_TEST(run({"a", "b", "c"}) == both);
}

BOOST_AUTO_TEST_CASE(a_finding_fails_its_own_case_alone_and_every_time) {
  for (int time = 0; time < 2; ++time) {
    run({"a", "racy", "c"});
    BOOST_TEST((outcomes[0].status == Status::passed && outcomes[2].status == Status::passed));
    BOOST_TEST((outcomes[1].status == Status::failed));
    BOOST_TEST(
        contains(outcomes[1].reason, "under racecheck, the sanitizer found: Error: Race reported"));
  }
}

BOOST_AUTO_TEST_CASE(many_cases_are_divided_among_processes_unless_they_are_large) {
  options.no_cache = true;
  const std::vector variants{"a", "b", "c", "d", "e", "f", "g", "h"};
  BOOST_TEST(run(variants) == "memcheck\nmemcheck\nracecheck\nracecheck\n");
  BOOST_TEST(run(variants, 1 << 30) == "memcheck\nracecheck\n");
}

BOOST_AUTO_TEST_CASE(every_case_gets_its_verdict_even_if_the_gpu_takes_one_process_at_a_time) {
  options.no_cache = true;
  for (const char* mode : {"shared", "exclusive"}) {
    folder.write(mode, "");
    run({"a", "b", "c", "d", "e", "f", "g", "racy"});
    BOOST_TEST((outcomes.back().status == Status::failed));
    outcomes.pop_back();
    for (const gpuharness::Outcome& outcome : outcomes)
      BOOST_TEST(outcome.defences == (std::vector<std::string>{"memcheck", "racecheck"}));
  }
}

BOOST_AUTO_TEST_CASE(child_processes_are_followed_only_if_a_script_starts_the_worker) {
  options.no_cache = true;
  for (const char* mode : {"jax", "shim"}) {
    const auto file = folder.write(mode, "");
    run({"a", "racy"});
    BOOST_TEST(outcomes[0].defences == (std::vector<std::string>{"memcheck", "racecheck"}));
    BOOST_TEST(contains(outcomes[1].reason, "Race reported"));
    remove(file);
  }
}

BOOST_AUTO_TEST_CASE(a_tool_that_refuses_the_device_or_is_absent_is_listed_as_not_run) {
  folder.write("refuses", "");
  for (const char* cause : {"Device not supported", "is not on the PATH"}) {
    run({"a", "b", "c"});
    BOOST_TEST((outcomes[0].status == Status::passed));
    BOOST_TEST(outcomes[0].defences.empty());
    BOOST_TEST_REQUIRE(outcomes[0].defences_not_run.size() == 2U);
    BOOST_TEST(contains(outcomes[0].defences_not_run[0].second, cause));
    remove(folder / "compute-sanitizer");
  }
}

BOOST_AUTO_TEST_CASE(a_crash_of_the_tool_is_named_for_its_case_alone_and_leaves_no_process) {
  run({"a", "fatal"});
  BOOST_TEST(outcomes[0].defences == (std::vector<std::string>{"memcheck", "racecheck"}));
  BOOST_TEST_REQUIRE(outcomes[1].defences_not_run.size() == 2U);
  BOOST_TEST(contains(outcomes[1].defences_not_run[0].second, "it crashed with signal 11"));
  const gpuharness::Words lock{"/usr/bin/flock", "--wait", "20", folder / "child", "/bin/true"};
  BOOST_TEST(gpuharness::output_of(lock).has_value());
}

BOOST_AUTO_TEST_CASE(the_summary_of_leaks_is_not_the_verdict) {
  const gpuharness::SanitizerReport report{
      folder.write("log",
                   "========= Invalid __global__ read of size 4 bytes\n"
                   "========= LEAK SUMMARY: 0 bytes leaked in 0 allocations\n"
                   "========= ERROR SUMMARY: 1 error\n")};
  BOOST_TEST(report.findings.value_or("") == "ERROR SUMMARY: 1 error");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace test
