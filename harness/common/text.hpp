// Names and messages as text for people, terminals and shells.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpuharness {

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);

// Returns a hint for an unknown name: "Did you mean ...?" if a valid one is close, and otherwise
// the list of valid names.
std::string suggest(std::string_view unknown, const std::vector<std::string>& valid);

// Escapes control characters, so that a terminal displays them instead of acting on them.
std::string printable(std::string_view text);

// Quotes the text, if necessary, as one word of a POSIX shell command.
std::string shell_word(std::string_view text);

// `*` also matches `/`.
bool glob_matches(const std::string& pattern, const std::string& text);

// Escapes wildcards, giving a pattern that matches only `text`.
std::string glob_literal(std::string_view text);

// Three significant digits and a unit: "12.9 µs", "3.01 TB/s", "512 MiB".
std::string format_seconds(double seconds);
std::string format_rate(double per_second, std::string_view unit);
std::string format_bytes(double bytes);

}  // namespace gpuharness
