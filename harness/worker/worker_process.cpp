#include "harness/worker/worker_process.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <system_error>

namespace gpuharness {

WorkerProcess::WorkerProcess(const Words& command) {
  std::array<int, 2> ends{};
  std::array<int, 2> output{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 ||
      pipe2(output.data(), O_CLOEXEC) != 0) {
    throw std::system_error{errno, std::generic_category(), "cannot make a socket for the worker"};
  }
  fcntl(output[0], F_SETFL, O_NONBLOCK);
  relay_ = std::make_unique<OutputRelay>(output[0]);
  channel_ = std::make_unique<Channel>(ends[0], relay_.get());
  // These two close this process's copies of the worker's ends.
  const Channel workers_end{ends[1]};
  const OutputRelay workers_output{output[1]};
  const ChildProcess::Descriptors descriptors{
      {output[1], STDOUT_FILENO}, {output[1], STDERR_FILENO}, {ends[1], worker_descriptor}};
  child_ = std::make_unique<ChildProcess>(command, descriptors);
}

WorkerProcess::~WorkerProcess() {
  if (channel_) stop(std::chrono::seconds{30});
}

Ending WorkerProcess::stop(std::chrono::milliseconds grace) {
  channel_.reset();
  const auto deadline = Channel::Clock::now() + grace;
  const Ending ending = child_->wait([&] {
    relay_->drain();
    return Channel::Clock::now() >= deadline || relay_->is_flooded();
  });
  relay_->drain();
  return ending;
}

}  // namespace gpuharness
