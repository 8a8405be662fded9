#include "harness/run/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include "harness/common/files.hpp"
#include "harness/run/interrupt.hpp"
#include "harness/run/worker.hpp"

namespace gpuharness {
namespace {

// Between fork and exec, so only system calls. Interrupts are the supervisor's to handle.
[[noreturn]] void become_worker(const char* program, int descriptor, int output, pid_t supervisor) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != supervisor) _exit(1);
  for (const int number : interrupt_signals) std::signal(number, SIG_IGN);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  dup2(descriptor, worker_descriptor);
  fcntl(worker_descriptor, F_SETFD, 0);
  execl(program, program, worker_argument, nullptr);
  _exit(127);
}

}  // namespace

ChildProcess::ChildProcess() {
  const std::string program = executable_path().string();
  std::array<int, 2> ends{};
  std::array<int, 2> output{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 ||
      pipe2(output.data(), O_CLOEXEC) != 0) {
    throw std::system_error{errno, std::generic_category(), "cannot make a socket for the worker"};
  }
  fcntl(output[0], F_SETFL, O_NONBLOCK);
  relay_ = std::make_unique<OutputRelay>(output[0]);
  channel_ = std::make_unique<Channel>(ends[0], relay_.get());
  const Channel workers_end{ends[1]};
  const OutputRelay workers_output{output[1]};
  const pid_t supervisor = getpid();
  pid_ = fork();
  if (pid_ < 0) throw std::system_error{errno, std::generic_category(), "cannot start the worker"};
  if (pid_ == 0) become_worker(program.c_str(), ends[1], output[1], supervisor);
}

ChildProcess::~ChildProcess() {
  if (channel_) stop(std::chrono::seconds{30});
}

std::string ChildProcess::stop(std::chrono::milliseconds patience) {
  channel_.reset();
  const auto deadline = Channel::Clock::now() + patience;
  int status = 0;
  while (waitpid(pid_, &status, WNOHANG) == 0) {
    relay_->drain();
    if (Channel::Clock::now() >= deadline || interrupting_signal() != 0 || relay_->is_flooded())
      kill(pid_, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
  relay_->drain();
  if (WIFEXITED(status) && WEXITSTATUS(status) == exit_guard_page) return guard_page_words;
  if (!WIFSIGNALED(status)) return fmt::format("exit status {}", WEXITSTATUS(status));
  return fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
}

}  // namespace gpuharness
