// The rule that no time may beat the memory. Its limit is tested with made-up times, because a
// launch that does nothing can itself take tens of microseconds on a busy CPU.
#include <sched.h>

#include "harness/engine/timing_review.hpp"
#include "tests/faults/catches.hpp"
#include "tests/support/refusal.hpp"

namespace test {
namespace {

using namespace gpuharness;

constexpr const char* complaint = "beats the memory's theoretical bandwidth";

// The host's bandwidth grows with the CPUs that a process may use. With one, it is the same on
// every machine. A child process inherits the restriction.
struct OnOneCpu {
  OnOneCpu() {
    cpu_set_t one{};
    CPU_SET(sched_getcpu(), &one);
    BOOST_TEST_REQUIRE(sched_getaffinity(0, sizeof before, &before) == 0);
    BOOST_TEST_REQUIRE(sched_setaffinity(0, sizeof one, &one) == 0);
  }
  ~OnOneCpu() { sched_setaffinity(0, sizeof before, &before); }

  cpu_set_t before{};
};

// The variant reads only the first 64-bit word of its input. It must fail as too fast on `words`
// words, and pass on one word.
void expect_skimming_caught(const std::string& device, const std::string& words) {
  const Ran ran = run_config(
      "benchmarks: [{op: faults/total, timing: {budget_s: 0}, params: {n: [" + words + ", 1]}}]",
      {"--plugin", test_plugin("faults"), "--device", device});
  BOOST_TEST(contains(ran.results["cases"][0]["reason"], complaint));
  BOOST_TEST(!ran.results["cases"][0].contains("timing"));
  BOOST_TEST(ran.results["cases"][1]["status"] == "passed");
}

BOOST_FIXTURE_TEST_CASE(reading_even_small_inputs_sets_the_shortest_time_allowed, OnOneCpu) {
  const LoadedPlugins plugins{{test_plugin("faults")}};
  const auto backend = open_host_backend();
  ProblemRequest request = request_for("faults/total");
  request.params["n"] = "2^21";
  const PreparedProblem prepared{
      {plugins.operation(request.op), request}, InputChoice{}, *backend, nullptr};
  const auto verdict = [&](double median_s, double empty_kernel_s) {
    Timed timed;
    timed.timing.median_s = median_s;
    timed.timing.settled = true;
    timed.empty_kernel_s = empty_kernel_s;
    Outcome outcome;
    return refusal<CaseFailure>([&] { review_timing(timed, prepared, *backend, outcome); });
  };
  const double reading_s = (16 << 20) / backend->theoretical_bandwidth();
  BOOST_TEST(verdict(reading_s, 0) == "(accepted)");
  BOOST_TEST(contains(verdict(reading_s - 0.3e-6, 0), complaint));
  BOOST_TEST(verdict(reading_s + 2e-6, 2e-6) == "(accepted)");
  BOOST_TEST(contains(verdict(reading_s + 1e-6, 2e-6), complaint));
}

// The shortest time allowed for these 256 MiB is about 700 µs, far more than an empty launch takes.
BOOST_FIXTURE_TEST_CASE(a_time_that_beats_the_memory_fails_the_case_on_host, OnOneCpu) {
  expect_skimming_caught("host", "2^25");
}

BOOST_AUTO_TEST_CASE(a_time_that_beats_the_memory_fails_the_case_on_cuda, NEEDS_GPU) {
  expect_skimming_caught("cuda", "2^19");  // 4 MiB, which fit in the cache
  expect_skimming_caught("cuda", "2^26");  // 512 MiB, which do not
}

}  // namespace
}  // namespace test
