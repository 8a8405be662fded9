#include "harness/cli/terminal.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

bool is_terminal(int descriptor) { return isatty(descriptor) != 0 && variable("TERM") != "dumb"; }

}  // namespace

bool wants_colour() { return is_terminal(STDOUT_FILENO) && variable("NO_COLOR").empty(); }

void tell(const std::string& message) { std::cerr << printable(message) << '\n'; }

// Overwrites with blanks, so that no escape sequence is needed.
void show_status(const std::string& text) {
  if (!is_terminal(STDERR_FILENO)) return;
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  const int width = (size.ws_col > 1 ? size.ws_col : 80) - 1;
  std::cerr << fmt::format("\r{:<{}.{}}\r", printable(text), width, width);
}

void show_progress(std::size_t number, std::size_t count, const std::string& id) {
  show_status("[" + std::to_string(number) + "/" + std::to_string(count) + "] " + id);
}

}  // namespace gpuharness
