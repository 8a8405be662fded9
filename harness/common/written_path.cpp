// This does not use wordexp, which would also split at spaces, remove quotes and expand wildcards.
#include "harness/common/written_path.hpp"

#include <fmt/format.h>
#include <pwd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include "harness/common/errors.hpp"

namespace gpuharness {
namespace {

std::string variable_in_path(std::string_view name, std::string_view written) {
  const char* value = std::getenv(std::string{name}.c_str());
  if (value != nullptr && *value != '\0') return value;
  throw BadInput{fmt::format(
      R"({}: the environment variable "{}" is {}. Set it, or write $$ for a dollar sign.)", written,
      name, value == nullptr ? "not set" : "empty")};
}

// Returns the variable name at the start of the text, which is empty if there is none.
std::string_view leading_name(std::string_view text) {
  if (text.empty() || std::isdigit(static_cast<unsigned char>(text.front())) != 0) return {};
  const auto is_in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return {text.begin(), std::ranges::find_if_not(text, is_in_name)};
}

}  // namespace

std::string expand_path(std::string_view written) {
  std::string path;
  std::string_view rest = written;
  if (rest.starts_with('~')) {
    const std::string user{rest.substr(0, rest.find('/')).substr(1)};
    if (user.empty()) {
      path = variable_in_path("HOME", written);
    } else if (const passwd* account = getpwnam(user.c_str())) {
      path = account->pw_dir;
    }
    if (!path.empty()) rest.remove_prefix(1 + user.size());
  }
  for (std::size_t at = 0; (at = rest.find('$')) != std::string_view::npos;) {
    path += rest.substr(0, at);
    rest.remove_prefix(at + 1);
    const bool has_braces = rest.starts_with('{');
    const std::string_view name = leading_name(rest.substr(has_braces ? 1 : 0));
    if (has_braces && (name.empty() || !rest.substr(1 + name.size()).starts_with('}'))) {
      throw BadInput{fmt::format("{}: a variable in braces is written ${{NAME}}.", written)};
    }
    if (name.empty()) {
      path += '$';
      if (rest.starts_with('$')) rest.remove_prefix(1);
    } else {
      path += variable_in_path(name, written);
      rest.remove_prefix(name.size() + (has_braces ? 2 : 0));
    }
  }
  return path += rest;
}

std::string literal_path(std::string_view path) {
  std::string written = path.starts_with('~') ? "./" : "";
  for (const char letter : path) written.append(letter == '$' ? 2 : 1, letter);
  return written;
}

}  // namespace gpuharness
