#include "harness/common/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <numeric>

namespace gpuharness {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string with_unit_prefix(double value, double step,
                             std::initializer_list<std::string_view> prefixes,
                             std::string_view unit) {
  const auto* prefix = prefixes.begin();
  for (; value >= 999.5 && prefix + 1 != prefixes.end(); ++prefix) value /= step;
  const int decimals = static_cast<int>(value < 99.95) + static_cast<int>(value < 9.995);
  return fmt::format("{:.{}f} {}{}", value, decimals, *prefix, unit);
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& letter : lower)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

std::string suggest(std::string_view unknown, const std::vector<std::string>& valid) {
  if (valid.empty()) return "It has none.";
  const std::string wanted = lower_case(unknown);
  const auto distance = [&](const std::string& name) {
    return edit_distance(wanted, lower_case(name));
  };
  const auto nearest = std::ranges::min_element(valid, {}, distance);
  if (2 * distance(*nearest) <= std::max(wanted.size(), nearest->size())) {
    return fmt::format(R"(Did you mean "{}"?)", *nearest);
  }
  return fmt::format("The choices are: {}.", fmt::join(valid, ", "));
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    shown += std::iscntrl(code) != 0 ? fmt::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return shown;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           std::string_view{"_-./"}.find(letter) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string{text};
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + "'";
}

bool glob_matches(const std::string& pattern, const std::string& text) {
  return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

std::string glob_literal(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    if (std::string_view{R"(*?[\)"}.find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

std::string format_seconds(double seconds) {
  return with_unit_prefix(seconds * 1e9, 1000, {"n", "µ", "m", ""}, "s");
}

std::string format_rate(double per_second, std::string_view unit) {
  return with_unit_prefix(per_second, 1000, {"", "k", "M", "G", "T", "P"}, unit);
}

std::string format_bytes(double bytes) {
  if (bytes < 1000) return fmt::format("{:.0f} B", bytes);
  return with_unit_prefix(bytes, 1024, {"", "Ki", "Mi", "Gi", "Ti", "Pi"}, "B");
}

}  // namespace gpuharness
