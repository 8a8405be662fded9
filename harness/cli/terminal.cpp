#include "harness/cli/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "harness/cli/heartbeat.hpp"
#include "harness/common/progress.hpp"
#include "harness/common/text.hpp"
#include "harness/common/value.hpp"

namespace gpuharness {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && variable("TERM") != "dumb"; }

double progress_interval_s() {
  constexpr const char* name = "GPUHARNESS_PROGRESS_SECONDS";
  const std::string text{variable(name)};
  return text.empty() ? 30 : real_setting(name, text, 0.01, 1e7);
}

std::string progress_bar(const LaunchProgress& progress) {
  constexpr int width = 20;
  const double share = static_cast<double>(progress.done) / static_cast<double>(progress.total);
  const auto left_s = static_cast<long>(std::min(progress.elapsed_s * (1 / share - 1), 1e9));
  return fmt::format("[{:.<{}}] {}/{}, {}:{:02} left  ",
                     std::string(static_cast<std::size_t>(share * width), '#'), width,
                     progress.done, progress.total, left_s / 60, left_s % 60);
}

}  // namespace

bool wants_colour() { return is_terminal(STDOUT_FILENO) && variable("NO_COLOR").empty(); }

void tell(const std::string& message) { std::cerr << printable(message) << '\n'; }

// Overwrites with blanks, so that no escape sequence is needed.
void show_status(const std::string& text) {
  if (!is_terminal(STDERR_FILENO)) {
    static Heartbeat heartbeat{progress_interval_s()};
    heartbeat.set(text);
    return;
  }
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  const int width = (size.ws_col > 1 ? size.ws_col : 80) - 1;
  std::cerr << fmt::format("\r{:<{}.{}}\r", printable(text), width, width);
}

void show_progress(std::size_t number, std::size_t count, const std::string& id) {
  const std::string line = fmt::format("[{}/{}] {}", number, count, id);
  if (number == 1 && !is_terminal(STDERR_FILENO)) tell(line);
  show_status(line);
  listen_to_progress(
      [line](const LaunchProgress& progress) { show_status(progress_bar(progress) + line); });
}

}  // namespace gpuharness
