// Ctrl-C and its kin end a run early, with its results written.
#pragma once

#include <array>
#include <csignal>
#include <exception>

namespace gpuharness {

inline constexpr std::array interrupt_signals{SIGINT, SIGTERM, SIGHUP};

struct Interrupted : std::exception {};

// The first signal is noted. With `second_is_fatal` a second one ends the process at once.
void watch_for_interrupts(bool second_is_fatal);

// The signal that arrived, or 0.
int interrupting_signal();

}  // namespace gpuharness
