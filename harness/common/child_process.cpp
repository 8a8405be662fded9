#include "harness/common/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <memory>
#include <system_error>
#include <thread>

#include "harness/common/errors.hpp"
#include "harness/common/interrupt.hpp"

namespace gpuharness {
namespace {

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, CloseStream>;

Stream open_stream(const std::filesystem::path& file, const char* mode) {
  Stream stream{std::fopen(file.c_str(), mode)};
  if (stream) return stream;
  throw BadInput{fmt::format("{}: cannot be opened: {}.", file.string(), std::strerror(errno))};
}

// This runs between fork and exec, so it makes only system calls. It returns only if exec fails.
void become_child(char* const* arguments, const ChildProcess::Descriptors& descriptors,
                  bool has_own_group, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1);
  if (has_own_group) {
    setpgid(0, 0);
  } else {
    for (const int number : interrupt_signals) std::signal(number, SIG_IGN);
  }
  for (const auto& [from, to] : descriptors) {
    dup2(from, to);
    fcntl(to, F_SETFD, 0);
  }
  execvp(arguments[0], arguments);
}

}  // namespace

std::string Ending::text() const {
  return signal == 0 ? fmt::format("exit status {}", status)
                     : fmt::format("signal {} ({})", signal, strsignal(signal));
}

ChildProcess::ChildProcess(const Words& command, const Descriptors& descriptors, bool has_own_group)
    : has_own_group_{has_own_group} {
  std::vector<char*> arguments;
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  // A successful exec closes this pipe. A failed one sends its errno through it.
  std::array<int, 2> report{};
  if (pipe2(report.data(), O_CLOEXEC) != 0)
    throw std::system_error{errno, std::generic_category(), "cannot make a pipe"};
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) {
    become_child(arguments.data(), descriptors, has_own_group, parent);
    const int cause = errno;
    [[maybe_unused]] const ssize_t sent = write(report[1], &cause, sizeof cause);
    _exit(127);
  }
  int error = pid_ < 0 ? errno : 0;
  close(report[1]);
  while (read(report[0], &error, sizeof error) < 0 && errno == EINTR) {
  }
  close(report[0]);
  if (error == 0) return;
  if (pid_ > 0) waitpid(pid_, nullptr, 0);
  throw BadInput{fmt::format("{}: cannot be started: {}.", command.at(0), std::strerror(error))};
}

ChildProcess::~ChildProcess() {
  if (pid_ != 0) wait([] { return true; });
}

Ending ChildProcess::wait(const std::function<bool()>& should_kill) {
  int status = 0;
  while (waitpid(pid_, &status, WNOHANG) == 0) {
    if (should_kill() || interrupting_signal() != 0) kill(has_own_group_ ? -pid_ : pid_, SIGKILL);
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
  }
  // If a tool has crashed, kill the processes that it started, so that none keeps using the GPU.
  if (has_own_group_ && WIFSIGNALED(status)) kill(-pid_, SIGKILL);
  pid_ = 0;
  return WIFSIGNALED(status) ? Ending{WTERMSIG(status), 0} : Ending{0, WEXITSTATUS(status)};
}

std::optional<Ending> run_logged(const Words& command, const std::filesystem::path& log,
                                 double timeout_s) {
  const Stream nothing = open_stream("/dev/null", "re");
  const Stream output = open_stream(log, "we");
  ChildProcess child{command,
                     {{fileno(nothing.get()), STDIN_FILENO},
                      {fileno(output.get()), STDOUT_FILENO},
                      {fileno(output.get()), STDERR_FILENO}},
                     true};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::duration<double>{timeout_s};
  bool is_late = false;
  const Ending ending =
      child.wait([&] { return is_late = std::chrono::steady_clock::now() > deadline; });
  if (interrupting_signal() != 0) throw Interrupted{};
  if (is_late) return std::nullopt;
  return ending;
}

std::optional<std::string> output_of(const Words& command) {
  const Stream nowhere = open_stream("/dev/null", "we");
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return std::nullopt;
  const Stream reader{fdopen(ends[0], "r")};
  Stream writer{fdopen(ends[1], "w")};
  try {
    ChildProcess child{command, {{ends[1], STDOUT_FILENO}, {fileno(nowhere.get()), STDERR_FILENO}}};
    writer.reset();
    std::string text;
    std::array<char, 4096> chunk{};
    while (std::fgets(chunk.data(), chunk.size(), reader.get()) != nullptr) text += chunk.data();
    const Ending ending = child.wait([] { return false; });
    return ending.signal == 0 && ending.status == 0 ? std::optional{text} : std::nullopt;
  } catch (const BadInput&) {
    return std::nullopt;
  }
}

}  // namespace gpuharness
