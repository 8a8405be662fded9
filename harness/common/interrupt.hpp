// Catches Ctrl-C and similar signals, so that an interrupted run can still write its results.
#pragma once

#include <array>
#include <csignal>
#include <exception>

namespace gpuharness {

inline constexpr std::array interrupt_signals{SIGINT, SIGTERM, SIGHUP};

struct Interrupted : std::exception {};

// The first signal is only recorded. With `second_is_fatal`, a second one ends the process at once.
void watch_for_interrupts(bool second_is_fatal);

// The signal that arrived, or 0.
int interrupting_signal();

}  // namespace gpuharness
