// A running worker, with its message socket and the pipe that carries its output.
#pragma once

#include <chrono>
#include <memory>

#include "harness/common/child_process.hpp"
#include "harness/worker/channel.hpp"

namespace gpuharness {

class WorkerProcess {
 public:
  // What the worker prints goes to standard error.
  explicit WorkerProcess(const Words& command);
  // Gives the worker time to exit by itself, so that a profiler can write its report.
  ~WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;

  [[nodiscard]] const Channel& channel() const { return *channel_; }
  [[nodiscard]] OutputRelay& relay() const { return *relay_; }

  // Closes the socket, and kills the worker unless it exits within the grace period.
  Ending stop(std::chrono::milliseconds grace);

 private:
  std::unique_ptr<OutputRelay> relay_;
  std::unique_ptr<Channel> channel_;
  std::unique_ptr<ChildProcess> child_;
};

}  // namespace gpuharness
