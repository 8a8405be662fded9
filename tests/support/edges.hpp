// A plugin's file in configs/edges.
#pragma once

#include <string>

#include "tests/support/program.hpp"

namespace test {

// Every case of that backend must pass: none may be skipped.
inline void expect_edges_pass(const std::string& plugin, const std::string& device) {
  const std::string config = shipped_config("edges/" + plugin + ".yaml");
  const Ran ran = run_program(Folder{}, {"run", config, "--device", device});
  BOOST_TEST(exits_with(ran, 0));
  for (const auto& it : ran.results["cases"]) {
    if (it["backend"] == device) BOOST_TEST(it["status"] == "passed", it["id"]);
  }
}

}  // namespace test
