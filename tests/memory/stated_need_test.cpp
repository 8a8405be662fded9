// A case is admitted on the host memory that its plan states, so it must not take more. Each case
// here is large in one of its sizes, and small in the others.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <malloc.h>
#include <omp.h>

#include <fstream>

#include "harness/engine/memory_plan.hpp"
#include "tests/support/npy_file.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(stated_need)

using Params = std::map<std::string, std::string>;

// A child's peak starts at its parent's, which an earlier case's plan may have raised.
void forget_own_peak() {
  malloc_trim(0);
  std::ofstream{"/proc/self/clear_refs"} << 5;
}

// Runs with as many threads as this process has, which makes the plan.
Ran check_on_host(const std::string& op, const Params& params, const Params& inputs = {}) {
  const nlohmann::json entry{
      {"op", op}, {"variants", "host"}, {"params", params}, {"inputs", inputs}};
  const Folder folder;
  folder.write("test.yaml", "benchmarks: [" + entry.dump() + "]");
  const std::string threads = fmt::format("OMP_NUM_THREADS={}", omp_get_max_threads());
  forget_own_peak();
  Ran ran = finish(folder, start(folder, {"env", threads, program_path(), "run", "test.yaml",
                                          "--check-only", "--device", "host"}));
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  return ran;
}

struct Use {
  std::size_t taken;  // more than the program itself does
  std::size_t buffers;
};

Use expect_within_stated(const std::string& op, const Params& params, const Params& inputs = {}) {
  constexpr std::size_t slack = 16 << 20;  // for threads, and for buffers that end in a huge page
  static const std::size_t idle = check_on_host("hmc/kinetic", {{"grid", "8x8x8"}}).peak_bytes;
  static const gpuharness::LoadedPlugins plugins{{product_root() / "lib/gpuharness/plugins"}};
  BOOST_TEST_INFO_SCOPE(fmt::format("{} {}", op, params));

  const Ran ran = check_on_host(op, params, inputs);
  const nlohmann::json& memory = ran.only_case()["memory"];
  const Use use{std::max(ran.peak_bytes, idle + slack) - idle - slack, memory["buffer_bytes"]};
  const gpuharness::Problem problem{plugins.operation(op), {op, params, inputs, {}, {}, {}}};
  const std::size_t stated = plan_memory(problem, gpuharness::BackendKind::host).host_bytes;
  BOOST_TEST(use.taken <= stated + memory["scratch_bytes"].get<std::size_t>() +
                              memory["state_bytes"].get<std::size_t>());
  return use;
}

void expect_within_four_times_too(const std::string& op, const Params& params) {
  const Use use = expect_within_stated(op, params);
  BOOST_TEST_INFO(fmt::format("{} {}", op, params));
  BOOST_TEST(use.taken <= 4 * use.buffers);
}

BOOST_AUTO_TEST_CASE(covers_a_scan_and_a_lattice) {
  expect_within_four_times_too("scan/exclusive_sum", {{"n", "1e7"}, {"dtype", "f32"}});
  expect_within_four_times_too("lattice/assign_ud2u", {{"dims", "16x16x16x20"}});
}

BOOST_AUTO_TEST_CASE(covers_a_large_grid) {
  const Params sizes{{"grid", "64x96x64"}, {"box", "64x96x64"}, {"studies", "8"}};
  for (const char* op : {"hmc/eigenvalues", "hmc/fields", "hmc/gradient", "hmc/random_effects"}) {
    expect_within_stated(op, sizes);
  }
  expect_within_four_times_too("hmc/accumulate", {{"grid", "96x128x96"}});
}

struct SixteenThreads {
  SixteenThreads() { omp_set_num_threads(16); }
  ~SixteenThreads() { omp_set_num_threads(usual); }
  int usual = omp_get_max_threads();
};

BOOST_FIXTURE_TEST_CASE(covers_more_threads_than_cores, SixteenThreads) {
  expect_within_stated("hmc/eigenvalues", {{"grid", "64x96x64"}});
}

BOOST_AUTO_TEST_CASE(covers_many_studies) {
  const Params sizes{{"grid", "4x4x4"},
                     {"studies", "1e5"},
                     {"foci", "1e6"},
                     {"fields", "8"},
                     {"covariates", "16"}};
  for (const char* op : {"hmc/gradient", "hmc/random_effects"}) expect_within_stated(op, sizes);
}

BOOST_AUTO_TEST_CASE(covers_many_checked_walkers) {
  const Params sizes{{"walkers", "2^17"}, {"electrons", "4"}, {"checked_walkers", "2^17"}};
  for (const char* op : {"spline/two_body_sum", "spline/sweep"}) {
    expect_within_four_times_too(op, sizes);
  }
  // Its expected values alone take over three times its buffers, which are too small to be split.
  expect_within_stated("spline/one_body_grad_lapl", sizes);
}

BOOST_AUTO_TEST_CASE(covers_many_walkers_with_few_jobs) {
  expect_within_stated("spline/two_body_nl_ratio",
                       {{"walkers", "2^20"}, {"electrons", "2"}, {"jobs", "10"}});
}

BOOST_AUTO_TEST_CASE(covers_large_pools) {
  for (Params sizes :
       {Params{{"vertices", "3e5"}, {"bodies", "8"}}, Params{{"faces", "1e6"}, {"polytopes", "8"}},
        Params{{"bodies", "1024"}}, Params{{"polytopes", "2^20"}}, Params{{"padding", "2^21"}}}) {
    sizes.merge(Params{{"vertices", "4"}, {"faces", "4"}, {"queries", "16"}});
    expect_within_stated("cert/check_cert", sizes);
  }
}

BOOST_AUTO_TEST_CASE(pools_of_64_mib_take_at_most_four_times_their_size) {
  for (Params sizes : {Params{{"faces", "1.6e6"}, {"polytopes", "8"}},
                       Params{{"faces", "2.2e5"}, {"polytopes", "2^20"}},
                       Params{{"bodies", "1024"}, {"padding", "2.4e6"}}}) {
    sizes.merge(Params{{"vertices", "4"}, {"faces", "4"}, {"queries", "16"}});
    expect_within_four_times_too("cert/check_cert", sizes);
  }
  expect_within_four_times_too(
      "cert/check_cert2_dbg",
      {{"vertices", "4e6"}, {"faces", "1"}, {"queries", "2"}, {"workload", "edge"}});
}

BOOST_AUTO_TEST_CASE(covers_polytopes_that_share_their_faces) {
  std::vector<int> ranges;
  for (int polytope = 0; polytope < 2000; ++polytope) ranges.insert(ranges.end(), {0, 1000});
  const Folder folder;
  const auto file = folder.write("ranges.npy", npy_file("<i4", "(2000, 2)", raw_bytes(ranges)));
  expect_within_stated("cert/check_cert",
                       {{"faces", "1000"}, {"polytopes", "2000"}, {"queries", "16"}},
                       {{"polytope_ranges", file.string()}});
}

BOOST_AUTO_TEST_CASE(covers_a_query_with_many_flags) {
  expect_within_stated("cert/check_cert_dbg",
                       {{"vertices", "1e4"}, {"faces", "1000"}, {"queries", "1"}});
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
