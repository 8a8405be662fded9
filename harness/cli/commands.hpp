// The subcommands. Each returns the exit status, or throws BadInput or NoDevice.
#pragma once

#include <string>
#include <vector>

#include "harness/run/options.hpp"

namespace gpuharness {

inline constexpr int exit_passed = 0;
inline constexpr int exit_gate_failed = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_nothing_ran = 3;
inline constexpr int exit_signal_base = 128;

struct ListOptions {
  std::string name;  // of an operation or a plugin; empty for all
  std::vector<std::string> plugins;
  bool json = false;
};

int run_command(const RunOptions& options);
int audit_command(RunOptions options);
int list_command(const ListOptions& options);
int devices_command(bool json);

}  // namespace gpuharness
