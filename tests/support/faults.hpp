// Running the variants of tests/faults.
#pragma once

#include <string>

#include "tests/support/program.hpp"

namespace test {

// A config of one benchmark of faults/triple. `entries` are its other keys, in flow style.
inline std::string triple_config(const std::string& entries) {
  return "plugins: ['" + test_plugin("faults") + "']\nbenchmarks:\n  - {op: faults/triple, " +
         entries + "}\n";
}

}  // namespace test
