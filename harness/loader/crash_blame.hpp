// For plugin code that must run in the process that reports: loading, and declaring a problem.
#pragma once

#include <array>
#include <csignal>
#include <string>

namespace gpuharness {

// While it lives, a crash or a call of exit prints what was being done, and ends the process with
// the exit status of a bad plugin. They do not nest.
class CrashBlame {
 public:
  // As in "libmine.so: the plugin", and "while it was loaded".
  CrashBlame(const std::string& culprit, const char* when);
  ~CrashBlame();
  CrashBlame(const CrashBlame&) = delete;
  CrashBlame& operator=(const CrashBlame&) = delete;

 private:
  static constexpr std::array signals{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};

  static void on_signal(int signal);
  static void on_exit();

  std::string crashed_;
  std::string exited_;
  std::array<struct sigaction, signals.size()> earlier_{};
};

}  // namespace gpuharness
