#include "tests/support/edges.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/npy_file.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(plugin)

constexpr double u = 0x1p-24;

TEST_ON_EACH_DEVICE(every_edge_case_passes) { expect_edges_pass("lattice", device); }

TEST_ON_EACH_DEVICE(narrowing_keeps_links_within_the_first_order_bounds) {
  const Ran ran = run_config(
      "benchmarks: [{op: lattice/assign_ud2u, timing: false,"
      " params: {dims: 4x3x2x6, colors: [2, 3, 6], distribution: [warm, hot, pure_gauge]}}]",
      {"--device", device});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  for (const auto& record : ran.results["cases"]) {
    const auto metric = [&](const char* name) { return record["metrics"][name].get<double>(); };
    BOOST_TEST_CONTEXT(record["id"]) {
      BOOST_TEST(metric("unitarity_in") < 1e-14);
      BOOST_TEST(metric("determinant_in") < 1e-14);
      BOOST_TEST(metric("unitarity_out") > u / 10);
      BOOST_TEST(metric("unitarity_out") < 2 * u);
      BOOST_TEST(metric("determinant_out") < record["params"]["colors"].get<double>() * u);
      BOOST_TEST(std::abs(metric("plaquette_out") - metric("plaquette_in")) < 4 * u);
      if (record["params"]["distribution"] == "pure_gauge") {
        BOOST_TEST(std::abs(metric("plaquette_in") - 1) < 1e-14);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(only_small_spinor_fields_follow_the_input_sets) {
  const Ran ran =
      run_config("benchmarks: [{op: lattice/assign_sd2s, params: {dims: [2x2x2x4, 16x16x16x12]}}]",
                 {"--device", "host", "--check-only"});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.only_case("2x2x2x4")["input_sets"].size() == 6);
  BOOST_TEST(ran.only_case("16x16x16x12")["input_sets"].empty());
}

// With K reals a site, real c of site s is at 32 (K floor(s / 32) + c) + s mod 32.
BOOST_AUTO_TEST_CASE(represented_links_have_their_size_and_unit_rows) {
  struct Expected {
    std::string representation;
    std::size_t dimension;
    std::size_t row_reals;
  };
  for (const auto& [name, dimension, row_reals] : std::vector<Expected>{{"fundamental", 3, 6},
                                                                        {"adjoint", 8, 8},
                                                                        {"symmetric", 6, 12},
                                                                        {"antisymmetric", 3, 6}}) {
    const Folder folder;
    const Ran ran = run_config(
        folder,
        "benchmarks: [{op: lattice/assign_ud2u_f, params: {dims: 2x2x4x4, representation: " + name +
            "}}]",
        {"--device", "host", "--check-only", "--dump", "."});
    const auto reals =
        npy_elements<double>(contents_of(folder / ran.only_case()["dump"] / "in.input.npy"));
    const std::size_t per_site = 4 * dimension * row_reals;
    BOOST_TEST_REQUIRE(reals.size() == 64 * per_site);
    for (std::size_t row = 0; row < 4 * dimension; ++row) {
      double square = 0;  // at site 37
      for (std::size_t c = row * row_reals; c < (row + 1) * row_reals; ++c) {
        square += std::pow(reals[32 * (per_site + c) + 5], 2);
      }
      BOOST_TEST(std::abs(square - 1) < 1e-13, name << " row " << row);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
