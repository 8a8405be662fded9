// The subcommands. When one is chosen, it sets the exit status, or throws BadInput or NoDevice.
#pragma once

#include <CLI/CLI.hpp>

namespace gpuharness {

inline constexpr int exit_passed = 0;
inline constexpr int exit_gate_failed = 1;
inline constexpr int exit_bad_input = 2;
inline constexpr int exit_nothing_ran = 3;
inline constexpr int exit_signal_base = 128;

void add_audit(CLI::App& app, int& status);
void add_compare(CLI::App& app, int& status);
void add_devices(CLI::App& app, int& status);
void add_history(CLI::App& app, int& status);
void add_list(CLI::App& app, int& status);
void add_merge(CLI::App& app, int& status);
void add_new(CLI::App& app, int& status);
void add_profile(CLI::App& app, int& status);
void add_report(CLI::App& app, int& status);
void add_run(CLI::App& app, int& status);
void add_tune(CLI::App& app, int& status);

}  // namespace gpuharness
