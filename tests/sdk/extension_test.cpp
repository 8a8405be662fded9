#include "harness/loader/loaded_plugins.hpp"
#include "tests/sdk/example.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(extensions)

std::string rival_scan() { return example_folder("rival_scan") / "build/librival_scan.so"; }
std::string built_in_scan() { return product_root() / "lib/gpuharness/plugins/libscan.so"; }

BOOST_AUTO_TEST_CASE(a_variant_may_be_loaded_before_its_operation) {
  const gpuharness::Catalog catalog =
      gpuharness::LoadedPlugins{{rival_scan(), built_in_scan()}}.catalog();
  BOOST_TEST(catalog.operation("scan/exclusive_sum").variants.back().name == "serial");
  BOOST_TEST(contains(refusal([] { return gpuharness::LoadedPlugins{{rival_scan()}}; }),
                      R"(is for "scan/exclusive_sum", which no loaded plugin has)"));
}

BOOST_AUTO_TEST_CASE(another_element_type_skips_the_case) {
  const Ran ran = run_config(
      "benchmarks: [{op: scan/exclusive_sum, variants: serial, params: {dtype: [i32, f64], n: 9}}]",
      {"--plugin", "new=" + rival_scan(), "--check-only"});
  BOOST_TEST(exits_with(ran, 0));
  BOOST_TEST(ran.only_case("serial.new/dtype=i32")["status"] == "passed");
  BOOST_TEST(ran.only_case("f64")["reason"] ==
             R"(it takes "input" as i32, and this problem has f64)");
}

BOOST_AUTO_TEST_CASE(parameters_and_buffers_are_found_by_name_or_the_mistake_is_named) {
  const Ran ran = run_config(
      "benchmarks: [{op: scan/inclusive_sum, "
      "params: {dtype: f32, init: 0.25, n: 9, in_place: true}}]",
      {"--plugin", test_plugin("sdk_trials"), "--device", "host", "--check-only"});
  BOOST_TEST(exits_with(ran, 1));
  BOOST_TEST(ran.only_case("everything")["reason"] == "f32 0.250000 9.000000 9 9 in place");
  BOOST_TEST(contains(ran.only_case("no_parameter")["reason"], R"(Did you mean "dtype"?)"));
  BOOST_TEST(contains(ran.only_case("no_buffer")["reason"], R"(the input "output", which does)"));
  BOOST_TEST(contains(ran.only_case("no_integer")["reason"], "but that parameter is text"));
}

BOOST_AUTO_TEST_CASE(a_knobs_values_are_those_declared_or_a_small_range_or_the_fallback) {
  const gpuharness::Catalog catalog =
      gpuharness::LoadedPlugins{{built_in_scan(), test_plugin("sdk_trials")}}.catalog();
  const auto& knobs = catalog.operation("scan/inclusive_sum").variant("everything").knobs;
  using Values = std::vector<std::int64_t>;
  BOOST_TEST(knobs.at(0).values == (Values{8, 2}));
  BOOST_TEST(knobs.at(1).values == (Values{-1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14}));
  BOOST_TEST(knobs.at(2).values == Values{3});
  BOOST_TEST(knobs.at(3).values == Values{5});
}

BOOST_AUTO_TEST_CASE(list_shows_what_a_plugin_adds_to) {
  const Ran ran = run_program(Folder{}, {"list", "rival_scan", "--plugin", rival_scan()});
  BOOST_TEST(contains(ran.out, "scan/exclusive_sum"));
  BOOST_TEST(contains(ran.out, "two_pass"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
