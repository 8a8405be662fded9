#include "tests/support/edges.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/npy_file.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(plugin)

TEST_ON_EACH_DEVICE(every_edge_case_passes) { expect_edges_pass("hmc", device); }

BOOST_AUTO_TEST_CASE(cufft_is_the_vendors_only_where_it_transforms) {
  const auto is_vendors = [](const std::string& operation) {
    return contains(run_program(Folder{}, {"list", "hmc/" + operation}).out, "vendor");
  };
  for (const char* operation : {"fields", "log_posterior", "gradient", "trajectory", "chain"}) {
    BOOST_TEST(is_vendors(operation), operation);
  }
  for (const char* operation : {"eigenvalues", "random_effects", "accumulate"}) {
    BOOST_TEST(!is_vendors(operation), operation);
  }
}

// Every case of the config passes, and has this metric.
void expect_scores(const std::string& config, const std::string& filter, const std::string& device,
                   const char* metric) {
  const Ran ran = run_program(
      Folder{}, {"run", shipped_config(config), "--filter", filter, "--device", device});
  BOOST_TEST(exits_with(ran, 0));
  for (const auto& record : ran.results["cases"]) {
    if (record["backend"] == device) BOOST_TEST(record["metrics"].contains(metric), record["id"]);
  }
}

TEST_ON_EACH_DEVICE(a_chain_recovers_its_scalars_and_maps) {
  expect_scores("hmc.yaml", "hmc/chain/*8x6x10*", device, "map_score");
}

// At this seed, a step size of about 0.15 stalls the chain for over 100 iterations.
BOOST_AUTO_TEST_CASE(the_shipped_chain_keeps_moving) {
  const Ran ran =
      run_program(Folder{}, {"run", shipped_config("hmc.yaml"), "--filter",
                             "hmc/chain/host/*8x6x10*", "--device", "host", "--seed", "36"});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.only_case()["metrics"]["longest_stall"] < 40);
  for (const std::string scalar : {"beta_1", "beta_4", "sigma_1", "sigma_3", "rho_1", "rho_3"}) {
    const auto& metrics = ran.only_case()["metrics"];
    BOOST_TEST(metrics.at("r_hat_" + scalar) < 1.5, scalar);
    BOOST_TEST((metrics.at("ess_" + scalar) > 3 && metrics.at("ess_" + scalar) <= 400), scalar);
  }
}

BOOST_AUTO_TEST_CASE(a_chain_that_fails_by_standing_still_is_told_so) {
  const Ran ran = run_config(R"(benchmarks:
  - op: hmc/chain
    variants: [host]
    timing: false
    params: {grid: 8x6x10, box: 4x3x5, spacing: 16, studies: 24, foci: 400, epsilon: 1, steps: 4,
             warm_up: 150, burn_in: 0, iterations: 400})");
  BOOST_TEST(exits_with(ran, 1));
  BOOST_TEST(contains(
      ran.only_case()["reason"],
      "rejected every proposal for 400 of its 400 iterations, so the step size 1 is too large"));
}

BOOST_AUTO_TEST_CASE(a_chain_whose_steps_are_too_small_for_float32_passes) {
  const Ran ran =
      run_config("benchmarks: [{op: hmc/chain, params: {grid: 4x3x2, steps: 2, epsilon: 1e-10}}]",
                 {"--device", "host", "--check-only"});
  BOOST_TEST(exits_with(ran, 0));
}

BOOST_AUTO_TEST_CASE(a_chain_on_the_pruned_transforms_recovers_them_too, NEEDS_GPU) {
  expect_scores("hmc.yaml", "hmc/chain/tuned/*foci=400*", "cuda", "map_score");
}

BOOST_AUTO_TEST_CASE(the_stages_say_when_tuned_falls_back, NEEDS_GPU) {
  const Ran ran = run_config(
      "benchmarks: [{op: hmc/gradient, variants: [tuned], params: {grid: [12x16x10, 12x16x14]}}]",
      {"--device", "cuda"});
  BOOST_TEST(exits_with(ran, 0));
  const auto& pruned = ran.only_case("12x16x10")["timing"]["stages"];
  const auto& other = ran.only_case("12x16x14")["timing"]["stages"];
  BOOST_TEST((pruned.contains("x_residual") && !pruned.contains("falls_back_to_cufft")));
  BOOST_TEST((other.contains("falls_back_to_cufft") && !other.contains("x_residual")));
}

TEST_ON_EACH_DEVICE(without_data_a_chain_gives_the_priors) {
  expect_scores("stress/hmc.yaml", "hmc/chain/*foci=0*", device, "prior_score");
}

TEST_ON_EACH_DEVICE(a_trajectory_is_reflected_and_its_tolerance_is_marked_as_an_estimate) {
  const Ran ran = run_config(
      "benchmarks: [{op: hmc/trajectory, params: {grid: 6x8x4, studies: 9, all_rho: 0.35}}]",
      {"--device", device, "--check-only"});
  BOOST_TEST(exits_with(ran, 0));
  const auto& record = ran.only_case(device == "host" ? "/host/" : "/cufft/");
  BOOST_TEST(record["metrics"]["reflections"].get<double>() >= 1);
  BOOST_TEST(record["accuracy"]["allowance"] == "estimated");
}

TEST_ON_EACH_DEVICE(print_shows_each_iterations_scalars) {
  const Ran ran = run_config(
      "benchmarks: [{op: hmc/chain, params: {grid: 4x3x2, steps: 2, all_rho: 1.5, print: true}}]",
      {"--device", device, "--check-only"});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(contains(ran.err, ", rho 1.5 1.5 1.5\niteration 1: beta "));
  BOOST_TEST(contains(ran.err, "iteration 19: beta "));
}

BOOST_AUTO_TEST_CASE(a_problem_without_a_right_answer_is_refused) {
  const Folder folder;
  folder.write("rho.npy", npy_file("<f4", "(3,)", raw_bytes(std::vector<float>{1, 2.5, 1})));
  folder.write("beta.npy", npy_file("<f4", "(4,)", raw_bytes(std::vector<float>{900, 0, 0, 0})));
  folder.write("focus.npy", npy_file("<i4", "(1, 4)", raw_bytes(std::vector{1, 1, -1, 0})));
  const std::vector<std::pair<std::string, std::string>> causes{
      {"gradient, params: {grid: 10x12x8, spacing: 10, all_rho: 0.35}",
       "at rho = 0.35 the correlation on the 10x12x8 grid of 10 mm voxels has the eigenvalue -"},
      {"chain, params: {grid: 10x12x8, spacing: 10, all_rho: 2}", "at rho = 0.35 the correlation"},
      {"gradient, params: {grid: 10x12x8, box: 11x2x2}", "the box must fit in the 10x12x8 grid"},
      {"gradient, params: {grid: 10x1x8}", "2 sites or more"},
      {"gradient, params: {fields: 5}", "from 1 to 4"},
      {"gradient, params: {grid: 6x8x4}, inputs: {rho: rho.npy}",
       R"(element 1 of the input "rho" is 2.5)"},
      {"gradient, params: {grid: 6x8x4}, inputs: {beta: beta.npy}", "leave the range of float32"},
      {"random_effects, params: {grid: 6x8x4}, inputs: {beta: beta.npy}",
       "leave the range of float32"},
      {"gradient, params: {grid: 6x8x4, foci: 1}, inputs: {focus: focus.npy}",
       R"(row 0 of the input "focus")"}};
  for (const auto& [entries, message] : causes) {
    const Ran ran = run_config(folder, "benchmarks: [{op: hmc/" + entries + "}]",
                               {"--device", "host", "--check-only"});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, message));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
