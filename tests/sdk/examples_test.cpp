#include <algorithm>
#include <map>
#include <set>

#include "tests/sdk/example.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(examples)

std::string example_config(const std::string& name) {
  return example_folder(name) / (name + ".yaml");
}

TEST_ON_EACH_DEVICE(every_variant_of_every_example_passes) {
  using Variants = std::map<std::string, std::set<std::string>>;
  const Variants on_host{{"axpy", {"host"}},
                         {"attention", {"host"}},
                         {"layer_norm", {"host"}},
                         {"softmax", {"host"}},
                         {"matmul", {"host"}},
                         {"plain_c", {"loop"}},
                         {"rival_scan", {"host", "serial"}}};
  const Variants on_gpu{
      {"axpy", {"gpu"}},
      {"attention", {"online", "two_pass"}},
      {"layer_norm", {"two_pass", "welford"}},
      {"softmax", {"online", "three_pass"}},
      {"matmul", {"cublas", "tensor_cores", "tiled"}},
      {"rival_scan", {"cub", "original", "original2", "thrust", "tuned", "two_pass"}}};
  for (const auto& [name, variants] : device == "host" ? on_host : on_gpu) {
    const Ran ran =
        run_program(Folder{}, {"run", example_config(name), "--device", device, "--check-only"});
    BOOST_TEST_REQUIRE(exits_with(ran, 0));
    std::set<std::string> passed;
    for (const auto& it : ran.results["cases"]) {
      if (it["backend"] != device) continue;
      BOOST_TEST(it["status"] == "passed", it["id"]);
      passed.insert(it["variant"].get<std::string>());
    }
    BOOST_TEST(passed == variants, boost::test_tools::per_element());
  }
}

BOOST_AUTO_TEST_CASE(the_examples_checks_pass_the_audit) {
  const Ran ran = run_program(Folder{}, {"audit", example_config("axpy"), example_config("matmul"),
                                         example_config("softmax"), example_config("layer_norm"),
                                         example_config("plain_c"), "--device", "host"});
  BOOST_TEST(exits_with(ran, 0));
}

BOOST_AUTO_TEST_CASE(a_complete_plugin_takes_at_most_40_lines) {
  const std::string text = contents_of(product_root() / "share/gpuharness/examples/axpy/axpy.cu");
  BOOST_TEST(std::ranges::count(text, '\n') <= 40);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
