// Runs the gpuharness program as a user does.
#pragma once

#include <sys/types.h>

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/folder.hpp"

namespace test {

using Arguments = std::vector<std::string>;

struct Ran {
  int status = -1;  // the exit status, or minus the signal that ended it
  std::string out;
  std::string err;
  nlohmann::json results;      // reports/latest/results.json in the folder; null if it wrote none
  std::size_t peak_bytes = 0;  // the most resident memory of it or of a worker

  // The one case whose id holds this text.
  [[nodiscard]] const nlohmann::json& only_case(const std::string& part_of_id = "") const;
};

// Starts a command in the folder, in a process group of its own.
pid_t start(const Folder& folder, const Arguments& command);
Ran finish(const Folder& folder, pid_t process);

std::string program_path();
std::string shipped_config(const std::string& name);

// A plugin that was built with FOLDER ${GPUHARNESS_TEST_DIR}.
std::string test_plugin(const std::string& name);

Ran run_program(const Folder& folder, Arguments arguments);

// Each variable is NAME=VALUE.
Ran run_with_variables(const Folder& folder, Arguments variables, const Arguments& arguments);

// Waits until the program that was started in the folder has written this to standard error.
bool comes_to_print(const Folder& folder, const std::string& text);

// Saves the text as test.yaml, and runs `gpuharness run test.yaml OPTIONS...`.
Ran run_config(const Folder& folder, const std::string& yaml, Arguments options = {});
Ran run_config(const std::string& yaml, Arguments options = {});

// For BOOST_TEST. A failure shows the text, or all that the program printed.
boost::test_tools::assertion_result contains(const std::string& text, const std::string& part);
boost::test_tools::assertion_result exits_with(const Ran& ran, int status);

}  // namespace test
