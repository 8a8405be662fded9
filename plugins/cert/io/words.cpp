#include "plugins/cert/io/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "plugins/cert/io/sanitized.hpp"

namespace cert {
namespace {

bool is_blank(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

template <class T>
std::optional<T> whole_word_as(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error != std::errc{} || end != word.end()) return std::nullopt;
  return value;
}

}  // namespace

Words words_of(std::string_view text) {
  Words words;
  const char* end = text.begin();
  while (true) {
    const char* const start = std::find_if_not(end, text.end(), is_blank);
    if (start == text.end()) return words;
    end = std::find_if(start, text.end(), is_blank);
    words.emplace_back(start, end);
  }
}

std::optional<double> real_of(std::string_view word) {
  const std::optional<double> value = whole_word_as<double>(word);
  return value && std::isfinite(static_cast<float>(*value)) ? value : std::nullopt;
}

std::optional<std::int64_t> integer_of(std::string_view word) {
  return whole_word_as<std::int64_t>(word);
}

double coordinate_of(std::string_view word, std::size_t line) {
  if (const std::optional<double> value = real_of(word)) return *value;
  throw BadMesh{fmt::format(
      R"(has the coordinate "{}" on line {}, which is not a finite number such as -1.5e-3)", word,
      line)};
}

references::cert::Vector position_of(const Words& words, std::size_t line) {
  if (words.size() < 4) {
    throw BadMesh{
        fmt::format("is cut short or damaged: the vertex on line {} lacks a coordinate", line)};
  }
  const auto at = [&](std::size_t i) { return static_cast<float>(coordinate_of(words[i], line)); };
  return {at(1), at(2), at(3)};
}

void require_plain_text(std::string_view bytes) {
  if (bytes.find('\0') == std::string_view::npos) return;
  throw BadMesh{"is not plain text. Save it as ASCII or UTF-8"};
}

Lines::Lines(std::string_view text) : rest_{text} {
  if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
}

bool Lines::next() {
  line_.clear();
  while (!rest_.empty()) {
    std::string_view line = take_line();
    line = line.substr(0, line.find('#'));
    while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
    const bool goes_on = (line.ends_with(" \\") || line.ends_with("\t\\")) && !rest_.empty();
    if (goes_on) line.remove_suffix(1);
    for (const char letter : line) line_ += static_cast<char>(std::tolower(letter & 0xff));
    if (goes_on) continue;
    words_ = words_of(line_);
    if (!words_.empty()) return true;
    line_.clear();
  }
  return false;
}

std::string_view Lines::take_line() {
  const auto ends_line = [](char letter) { return letter == '\n' || letter == '\r'; };
  const std::string_view line{rest_.begin(), std::ranges::find_if(rest_, ends_line)};
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  ++number_;
  return line;
}

}  // namespace cert
