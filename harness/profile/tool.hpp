// The command lines of NVIDIA's tools.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/common/child_process.hpp"
#include "harness/common/device.hpp"
#include "harness/common/profiler.hpp"

namespace gpuharness {

struct ToolOptions {
  Profiler kind = Profiler::ncu;
  Words metrics;    // further counters, for ncu
  Words arguments;  // passed through
};

class Tool {
 public:
  // Throws BadInput if it is not installed.
  explicit Tool(ToolOptions options);

  [[nodiscard]] const ToolOptions& options() const { return options_; }
  [[nodiscard]] std::filesystem::path report_in(const std::filesystem::path& folder) const;
  // The same path, escaped for the tool's command line.
  [[nodiscard]] std::string report_argument(const std::filesystem::path& folder) const;
  [[nodiscard]] const std::string& program() const { return program_; }

  // `run` holds the arguments of gpuharness for one case. Reports and results go to `folder`.
  [[nodiscard]] Words command(const Words& run, BackendKind backend,
                              const std::filesystem::path& folder) const;

  // Returns the command that prints an Nsight Compute report's counters as CSV.
  [[nodiscard]] Words export_command(const std::filesystem::path& folder) const;

 private:
  ToolOptions options_;
  std::string program_;
};

}  // namespace gpuharness
