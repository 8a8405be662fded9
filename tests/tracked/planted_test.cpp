// The examples' references, which have no tolerance, against the mistakes that kernels really have.
#include "tests/sdk/example.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(planted)

using Names = std::vector<std::string>;

// Under default settings the faults must fail, and the other variants pass.
Ran expect_faults(const std::string& device, const std::string& op, const std::string& params,
                  const Names& faults, const Names& right = {"right"}) {
  std::string config = "plugins: ['" + test_plugin("planted") + "'";
  for (const std::string name : {"softmax", "layer_norm", "attention", "matmul"})
    config += ", '" + (example_folder(name) / "build" / ("lib" + name + ".so")).string() + "'";
  config += "]\nbenchmarks: [{op: " + op + ", timing: false, params: {" + params + "}, variants: [";
  for (const Names& names : {faults, right}) {
    for (const std::string& name : names)
      config.append(device).append("_").append(name).append(", ");
  }
  Ran ran = run_config(config + "]}]");
  BOOST_TEST_REQUIRE(exits_with(ran, 1));
  for (const auto& [names, status] : {std::pair{faults, "failed"}, {right, "passed"}}) {
    for (const std::string& name : names) {
      const auto& result = ran.only_case("_" + name + "/");
      BOOST_TEST(result["status"] == status,
                 result["id"] << ": " << result.value("reason", "passed"));
    }
  }
  return ran;
}

TEST_ON_EACH_DEVICE(the_faults_of_softmax_fail) {
  const char* size = device == "cuda" ? "m: 4096, n: 4096" : "m: 4, n: 2048";
  for (const char* op : {"softmax/f32", "softmax/bf16"})
    expect_faults(device, op, size,
                  {"unshifted", "half_accumulator", "lost_tail", "missed_rescale"});
}

TEST_ON_EACH_DEVICE(the_faults_of_layer_norm_fail) {
  const char* size = device == "cuda" ? "m: 4096, n: 4096" : "m: 8, n: 4096";
  for (const char* op : {"layer_norm/f32", "layer_norm/f16"})
    expect_faults(device, op, size, {"one_pass", "wrong_epsilon", "half_accumulator", "lost_tail"});
}

TEST_ON_EACH_DEVICE(the_faults_of_attention_fail) {
  const char* size = device == "cuda" ? "heads: 8, n: 1024" : "heads: 1, n: 24";
  expect_faults(device, "attention/f32", size,
                {"mask_off_by_one", "missed_rescale", "half_accumulator", "undeclared_tf32"},
                {"right", "declared_tf32"});
  expect_faults(device, "attention/f16", size,
                {"mask_off_by_one", "missed_rescale", "half_accumulator"});
}

// For much longer sums zeros would pass with a 16-bit accumulator, and it is then not suggested.
TEST_ON_EACH_DEVICE(
    the_faults_of_a_matrix_product_fail_and_name_the_declaration_that_explains_them) {
  const char* size = device == "cuda" ? "m: 512, n: 512, k: 1024" : "m: 6, n: 6, k: 1024";
  expect_faults(device, "matmul/f16", size, {"lost_tail", "half_accumulator"});
  const Ran ran = expect_faults(device, "matmul/f32", size,
                                {"lost_tail", "half_accumulator", "undeclared_tf32"},
                                {"declared_tf32", "right"});
  BOOST_TEST(
      contains(ran.only_case("_undeclared_tf32/")["reason"], ".tensor_cores = gh::Format::tf32"));
  BOOST_TEST(
      contains(ran.only_case("_half_accumulator/")["reason"], ".accumulator = gh::Format::f16"));
  BOOST_TEST(ran.only_case("_declared_tf32/")["arithmetic"]["tensor_cores"] == "tf32");
  BOOST_TEST(ran.only_case("_right/")["arithmetic"]["tensor_cores"] == "none");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
