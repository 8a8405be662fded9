// Starting other programs. A child never outlives the process that started it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace gpuharness {

using Words = std::vector<std::string>;

// How a process ended: by a signal, or else with an exit status.
struct Ending {
  int signal = 0;
  int status = 0;

  // "signal 6 (Aborted)" or "exit status 1"
  [[nodiscard]] std::string text() const;

  // As a shell reports it: the exit status, or 128 plus the signal.
  [[nodiscard]] int shell_status() const { return signal != 0 ? 128 + signal : status; }
};

class ChildProcess {
 public:
  // Each pair is a descriptor of this process, and the number that it has in the child.
  using Descriptors = std::vector<std::pair<int, int>>;

  // The program is searched for on the PATH. The parent handles interrupts. With `has_own_group`,
  // the child gets its own process group, and is killed together with its descendants. Throws
  // BadInput if the program cannot be started.
  ChildProcess(const Words& command, const Descriptors& descriptors, bool has_own_group = false);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // Call it once. The child is killed on an interrupt, or as soon as `should_kill` says so.
  Ending wait(const std::function<bool()>& should_kill);

 private:
  pid_t pid_ = 0;
  bool has_own_group_;
};

// Runs a command with its standard output and error in `log`. Returns how it ended, or nothing if
// it timed out. Throws Interrupted.
std::optional<Ending> run_logged(const Words& command, const std::filesystem::path& log,
                                 double timeout_s);

// The standard output of a command, or nothing if the command is absent or fails.
std::optional<std::string> output_of(const Words& command);

}  // namespace gpuharness
