// A worker process, which never outlives its owner.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <memory>
#include <string>

#include "harness/run/channel.hpp"

namespace gpuharness {

class ChildProcess {
 public:
  // Runs this program again as a worker. What it prints goes to standard error.
  ChildProcess();
  // Lets it end by itself first, so that a profiler can write its report.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  [[nodiscard]] const Channel& channel() const { return *channel_; }
  [[nodiscard]] OutputRelay& relay() const { return *relay_; }

  // Hangs up, waits for `patience`, then kills. Says how it ended: "signal 6 (Aborted)".
  std::string stop(std::chrono::milliseconds patience);

 private:
  pid_t pid_ = 0;
  std::unique_ptr<OutputRelay> relay_;
  std::unique_ptr<Channel> channel_;
};

}  // namespace gpuharness
