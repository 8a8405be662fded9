// Runs the operation of slow.hpp from a copy of its plugin, which a test may change.
#pragma once

#include "tests/support/program.hpp"

namespace test {

struct SlowRuns {
  SlowRuns() {
    copy_file(std::filesystem::path{test_plugin("cached_scale")}, folder / "libcached_scale.so");
    install("cached_right");
  }

  void install(const std::string& build) const {
    std::filesystem::remove(folder / "libcached.so");
    copy_file(std::filesystem::path{test_plugin(build)}, folder / "libcached.so");
  }

  [[nodiscard]] Ran run(const std::string& entries = "", Arguments options = {},
                        const Arguments& variables = {}) const {
    const bool chooses = entries.find("variants:") != std::string::npos;
    folder.write("test.yaml",
                 "benchmarks:\n  - {op: cached/slow, timing: false, " +
                     std::string{chooses ? "" : "variants: [plain], input_sets: [], "} + entries +
                     "}");
    options.insert(options.begin(),
                   {"run", "test.yaml", "--device", "host", "--plugin", "libcached.so"});
    return run_with_variables(folder, variables, options);
  }

  static std::size_t count(const Ran& ran, const std::string& line) {
    std::size_t found = 0;
    for (auto at = ran.err.find(line); at != std::string::npos; at = ran.err.find(line, at + 1))
      ++found;
    return found;
  }

  Folder folder;
};

}  // namespace test
