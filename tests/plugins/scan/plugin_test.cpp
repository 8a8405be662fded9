#include "tests/support/needs.hpp"
#include "tests/support/program.hpp"

namespace test {
namespace {

TEST_ON_EACH_DEVICE(every_edge_case_passes) {
  const Ran ran =
      run_program(Folder{}, {"run", shipped_config("edges/scan.yaml"), "--device", device});
  BOOST_TEST(exits_with(ran, 0));
  for (const auto& it : ran.results["cases"]) {
    if (it["backend"] == device) BOOST_TEST(it["status"] == "passed", it["id"]);
  }
}

}  // namespace
}  // namespace test
