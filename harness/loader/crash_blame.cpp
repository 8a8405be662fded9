#include "harness/loader/crash_blame.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

std::atomic<const CrashBlame*> current_blame = nullptr;

[[noreturn]] void end_with(const std::string& message) {
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, message.data(), message.size());
  _exit(2);
}

}  // namespace

CrashBlame::CrashBlame(const std::string& culprit, const char* when)
    : crashed_{fmt::format("{} crashed {}. A debugger shows where.\n", printable(culprit), when)},
      exited_{fmt::format("{} called exit {}.\n", printable(culprit), when)} {
  [[maybe_unused]] static const int once = std::atexit(on_exit);
  current_blame = this;
  struct sigaction action{};
  action.sa_handler = on_signal;
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &action, &earlier_[i]);
}

CrashBlame::~CrashBlame() {
  for (std::size_t i = 0; i < signals.size(); ++i) sigaction(signals[i], &earlier_[i], nullptr);
  current_blame = nullptr;
}

void CrashBlame::on_signal(int /*signal*/) { end_with(current_blame.load()->crashed_); }

void CrashBlame::on_exit() {
  if (const CrashBlame* blame = current_blame) end_with(blame->exited_);
}

}  // namespace gpuharness
