// Where plugins are loaded.
#include <fstream>

#include "harness/common/errors.hpp"
#include "harness/run/supervisor.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(loading)

gpuharness::RunOptions options_for_row_sums(const Folder& folder) {
  gpuharness::RunOptions options;
  options.configs = {
      folder.write("test.yaml", "benchmarks: [{op: unreferenced/sums, variants: backwards}]")};
  options.plugins = {test_plugin("unreferenced")};
  options.against = "forwards";
  options.device = gpuharness::DeviceChoice::host;
  options.check_only = true;
  return options;
}

BOOST_AUTO_TEST_CASE(the_supervisor_loads_no_plugin_and_starts_the_worker_that_it_is_told_to) {
  const Folder folder;
  gpuharness::RunOptions options = options_for_row_sums(folder);
  options.worker_command = {"sh", "-c", R"(touch "$1" && exec "$0" --worker)", program_path(),
                            folder / "started"};
  gpuharness::Supervisor supervisor{options};
  BOOST_TEST(supervisor.run([](auto&&...) {}).summary().passed == 1);
  BOOST_TEST(exists(folder / "started"));

  std::string maps;
  std::getline(std::ifstream{"/proc/self/maps"}, maps, '\0');
  BOOST_TEST(contains(maps, "libgpuharness.so"));
  BOOST_TEST(!contains(maps, "libunreferenced.so"));
}

BOOST_AUTO_TEST_CASE(a_worker_that_cannot_start_is_named) {
  const Folder folder;
  gpuharness::RunOptions options = options_for_row_sums(folder);
  options.worker_command = {"no-such-worker"};
  BOOST_CHECK_EXCEPTION(gpuharness::Supervisor{options}, gpuharness::BadInput,
                        [](const auto& error) {
                          return contains(error.what(), "no-such-worker: cannot be started");
                        });
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
