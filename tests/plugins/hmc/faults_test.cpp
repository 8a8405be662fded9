// The checks fail the wrong variants of faults.cpp, and pass its right ones.
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(faults)

Ran run_faults(const std::string& benchmarks, int right, int wrong) {
  Ran ran = run_config("benchmarks:" + benchmarks,
                       {"--plugin", test_plugin("hmc_faults"), "--device", "host", "--check-only"});
  BOOST_TEST_REQUIRE(exits_with(ran, 1));
  BOOST_TEST(ran.results["summary"]["passed"] == right);
  BOOST_TEST(ran.results["summary"]["failed"] == wrong);
  for (const auto& record : ran.results["cases"]) {
    const bool is_right = record["variant"].get<std::string>().starts_with("right");
    BOOST_TEST(record["status"] == (is_right ? "passed" : "failed"), record["id"]);
  }
  return ran;
}

// The published 157 studies and 2,107 foci, so that each mistake is as small a share as it is
// there.
BOOST_AUTO_TEST_CASE(a_lost_study_focus_warp_or_term_and_half_precision_fail) {
  const Ran ran = run_faults(R"(
    - {op: hmc_faults/fields, params: &sizes {grid: 14x12x10, spacing: 12}}
    - {op: hmc_faults/log_posterior, params: *sizes}
    - {op: hmc_faults/gradient, params: *sizes}
    - {op: hmc_faults/trajectory, params: {<<: *sizes, steps: 4}})",
                             4, 17);
  for (const auto& record : ran.results["cases"]) {
    if (!record["variant"].get<std::string>().starts_with("drops")) continue;
    BOOST_TEST(record["accuracy"]["bound_used"].get<double>() > 10, record["id"]);
  }
}

BOOST_AUTO_TEST_CASE(kinetic_passes_float32_trees_but_no_half_precision_or_lost_warp) {
  run_faults(R"(
    - op: hmc_faults/kinetic
      variants: [right, right_float_tree, right_float_blocks, reads_halves, loses_a_warp]
      params: {grid: [20x24x16, 144x192x144]})",
             6, 4);
}

BOOST_AUTO_TEST_CASE(kinetic_fails_a_serial_float32_sum_at_the_published_size) {
  run_faults(" [{op: hmc_faults/kinetic, variants: [serial_float]}]", 0, 1);
}

// The errors of 216,040 voxels average out, so it takes the input set `spike` to see them.
BOOST_AUTO_TEST_CASE(random_effects_fails_half_precision_fields_on_the_published_mask) {
  run_faults(
      " [{op: hmc_faults/random_effects, params: {grid: 69x88x70, box: 69x88x70, studies: 4}}]", 1,
      1);
}

// With so short a step, the change of H on the declared inputs is far below its tolerance.
BOOST_AUTO_TEST_CASE(a_change_of_h_is_checked_however_small_it_is) {
  run_faults(R"(
    - op: hmc_faults/trajectory
      variants: [right, leaves_delta_h_zero]
      params: {grid: 6x8x4, studies: 9, covariates: [3, 4], steps: [1, 50], epsilon: 1e-7})",
             4, 4);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
