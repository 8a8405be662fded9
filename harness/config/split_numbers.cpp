#include "harness/config/split_numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <span>

namespace gpuharness {
namespace {

constexpr std::size_t most_digit_groups = 6;  // more could overflow 64 bits

bool has_digits(const std::string& text, std::size_t fewest) {
  return text.size() >= fewest && text.size() <= 3 &&
         std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

// Looks at the numbers that could start with the first item.
void refuse_number_at(std::span<const YamlNode> items) {
  std::string written = items.front().scalar().text;
  if (!has_digits(written, 1) || written.starts_with('0')) return;
  std::uint64_t number = std::stoull(written);
  bool has_leading_zero = false;
  bool all_touch = true;
  for (std::size_t i = 1; i < std::min(items.size(), most_digit_groups); ++i) {
    const std::string group = items[i].scalar().text;
    const bool touches = items[i].closely_follows(items[i - 1]);
    if (!has_digits(group, 3) || (i > 1 && all_touch && !touches)) break;
    written += "," + group;
    number = 1000 * number + std::stoull(group);
    has_leading_zero = has_leading_zero || group.starts_with('0');
    all_touch = all_touch && touches;
    if (all_touch && !has_leading_zero && std::has_single_bit(number)) {
      refuse_at(items.front().place(),
                fmt::format("{} looks like one number, but in a list its commas make {} values. "
                            "Write {}, or put a space after each comma if you mean a list.",
                            written, i + 1, number));
    }
  }
  if (!has_leading_zero) return;
  refuse_at(items.front().place(),
            fmt::format("{} looks like one number, since a piece has a leading zero, but in a list "
                        "its commas make several values. Write {}.",
                        written, number));
}

}  // namespace

void refuse_split_numbers(const SourceText& name, const YamlNode& values) {
  if (values.is_empty() && has_digits(name.text, 3)) {
    refuse_at(name.place, fmt::format(R"(the comma before "{}" starts a new entry. Write the )"
                                      "number without commas, as in 65536 or 65_536.",
                                      name.text));
  }
  const std::vector<YamlNode> items = values.items();
  for (std::size_t i = 0; i + 1 < items.size(); ++i) refuse_number_at(std::span{items}.subspan(i));
}

}  // namespace gpuharness
