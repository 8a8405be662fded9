// The entry point of every test program.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <span>
#include <string_view>

#include "harness/backend/backend.hpp"
#include "harness/common/errors.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/needs.hpp"

namespace test {
namespace {

std::filesystem::path data_folder() {
  const char* folder = std::getenv("GPUHARNESS_TEST_DATA");
  return folder == nullptr ? "" : folder;
}

std::optional<std::string> unmet_need(std::span<char*> arguments) {
  const auto asks_for = [&](std::string_view filter) {
    return std::ranges::find(arguments, filter) != arguments.end();
  };
  if (asks_for("--run_test=@data") && data_folder().empty()) {
    return "GPUHARNESS_TEST_DATA is not set";
  }
  // NOLINTNEXTLINE(bugprone-command-processor): a fixed command
  if (asks_for("--run_test=@mpi") && std::system("ompi_info --version >/dev/null 2>&1") != 0)
    return "Open MPI is not installed";
  try {
    if (asks_for("--run_test=@gpu")) gpuharness::open_cuda_backend(0);
  } catch (const gpuharness::NoDevice& error) {
    return error.what();
  }
  return std::nullopt;
}

}  // namespace

std::filesystem::path data_file(const std::string& name) {
  const auto file = std::filesystem::absolute(data_folder() / name);
  BOOST_TEST_REQUIRE(std::filesystem::exists(file), file << " is missing: see docs/building.md");
  return file;
}

}  // namespace test

int main(int argc, char** argv) try {
  if (const auto need = test::unmet_need({argv, static_cast<std::size_t>(argc)})) {
    std::cout << "Skipped: " << *need << '\n';
    return test::exit_skipped;
  }
  const test::Folder cache;  // in place of the user's
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  return boost::unit_test::unit_test_main([] { return true; }, argc, argv);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
