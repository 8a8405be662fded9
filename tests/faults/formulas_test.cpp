#include <cstring>

#include "tests/faults/catches.hpp"

namespace test {
namespace {

std::vector<Catch> ways_to_sum() {
  std::vector<Catch> ways{{"right_backward", "passed", ""}, {"right_in_tiles", "passed", ""}};
  for (const char* fault :
       {"zeros", "ten_bit_inputs", "ten_bit_accumulator", "loses_a_term", "loses_a_tile"})
    ways.push_back({fault, "failed", ""});
  return ways;
}

std::string formula(const std::string& name, const std::string& params) {
  return "op: faults/" + name + ", timing: false, params: {" + params + "}";
}

TEST_ON_EACH_DEVICE(a_sum_of_any_length_passes_in_any_order_and_no_fault_hides_in_it) {
  for (const char* n : {"n: 1000", "n: 2^18"}) {
    const Ran ran = expect_verdicts(device, formula("row_total", n), ways_to_sum());
    BOOST_TEST(ran.only_case("_right/")["accuracy"]["allowance"] == "statistical");
    BOOST_TEST(!contains(ran.only_case("_zeros/")["reason"], "errors of this size are allowed"));
  }
  std::vector<Catch> ways = ways_to_sum();
  if (device == "cuda") ways.push_back({"right_by_atomics", "passed", ""});
  expect_verdicts(device, formula("row_total", "n: 2^24") + ", input_sets: [integers, spike]",
                  ways);
}

TEST_ON_EACH_DEVICE(tf32_and_lost_terms_fail_in_a_matrix_product) {
  for (const char* k : {"256", "2048", "16384"}) {
    const std::string entries = formula("product", std::string{"m: 12, n: "} + k);
    expect_verdicts(device, entries, ways_to_sum());
    // The statistical bound sees them without the input sets too.
    expect_verdicts(device, entries + ", input_sets: []",
                    {{"ten_bit_inputs", "failed", ""}, {"loses_a_term", "failed", ""}});
  }
}

TEST_ON_EACH_DEVICE(the_input_sets_find_what_tame_inputs_hide) {
  const std::vector<std::pair<std::string, std::vector<Catch>>> formulas{
      {"maximum", {{"starts_at_zero", "failed", R"(on the input set "negative")"}}},
      {"argmax", {{"takes_the_last_tie", "failed", "on the input set"}}},
      {"softmax",
       {{"unshifted", "failed", R"(on the input set "large")"},
        {"starts_at_zero", "failed", R"(on the input set "negative")"}}},
      {"layer_norm",
       {{"one_pass", "failed", R"(on the input set "shifted")"},
        {"wrong_epsilon", "failed", R"(on the input set "small")"}}},
      {"sinc", {{"divides_by_zero", "failed", R"(on the input set "integers")"}}}};
  for (auto [name, catches] : formulas) {
    const std::string entries = formula(name, "m: 8, n: 1000");
    const Ran ran = expect_verdicts(device, entries, catches);
    BOOST_TEST(ran.only_case("_right/")["input_sets"].size() == 6U);
    if (device == "cuda") continue;
    for (Catch& it : catches) it = {it.fault, "passed", ""};
    expect_verdicts(device, entries + ", input_sets: []", catches);
  }
}

TEST_ON_EACH_DEVICE(a_read_past_the_end_shows_though_fmax_drops_a_nan) {
  expect_verdicts(device, formula("maximum", "n: 1001"),
                  {{"reads_past", "failed", "in checked launch 2, "}});
}

BOOST_AUTO_TEST_CASE(right_formulas_pass_with_any_seed) {
  std::string benchmarks;
  for (const char* name :
       {"row_total", "product", "maximum", "argmax", "softmax", "layer_norm", "sinc"})
    benchmarks += "{" + formula(name, "m: 6, n: [1, 2, 3, 33, 700]") + ", variants: host_right}, ";
  for (const char* seed : {"2", "3", "4"}) {
    BOOST_TEST(exits_with(run_config("benchmarks: [" + benchmarks + "]",
                                     {"--plugin", test_plugin("faults"), "--seed", seed}),
                          0));
  }
}

BOOST_AUTO_TEST_CASE(a_large_problem_gets_the_sparse_sets_and_thorough_gives_it_all) {
  const std::string config =
      "benchmarks: [{" + formula("maximum", "n: [5000, 5e6]") + ", variants: host_right}]";
  const Ran usual = run_config(config, {"--plugin", test_plugin("faults")});
  BOOST_TEST(usual.only_case("n=5000000")["input_sets"] == nlohmann::json({"integers", "spike"}));
  const Ran thorough = run_config(config, {"--plugin", test_plugin("faults"), "--thorough"});
  BOOST_TEST(thorough.only_case("n=5000000")["input_sets"].size() == 6U);
}

BOOST_AUTO_TEST_CASE(the_dump_of_a_case_shows_the_input_set_on_which_it_failed) {
  const Folder folder;
  const Ran ran = run_config(
      folder, "benchmarks: [{" + formula("maximum", "n: 40") + ", variants: host_starts_at_zero}]",
      {"--plugin", test_plugin("faults"), "--dump", "dumps"});
  const std::string file =
      contents_of(folder / "dumps" / ran.only_case()["dump"].get<std::string>() / "in.x.npy");
  float last = 0;
  std::memcpy(&last, file.data() + file.size() - sizeof last, sizeof last);
  BOOST_TEST(last < -128);
}

}  // namespace
}  // namespace test
