#include "plugins/hmc/io/number_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>

#include "gpuharness/error.hpp"
#include "gpuharness/lfs.hpp"

namespace hmc {
namespace {

// The file may be binary, so every byte but printable ASCII is spelled out.
std::string in_quotes(const std::string& word) {
  std::string shown;
  for (const unsigned char byte : word) {
    shown += byte >= ' ' && byte <= '~' ? std::string(1, static_cast<char>(byte))
                                        : fmt::format("\\x{:02x}", byte);
  }
  return '"' + shown + '"';
}

}  // namespace

NumberFile::NumberFile(std::filesystem::path path, std::size_t rows, std::size_t columns,
                       const std::string& reason, LineBreaks breaks)
    : path_{std::move(path)} {
  gh::refuse_lfs_pointer(path_, "data");
  std::ifstream file{path_};
  std::uint32_t line = 0;
  for (std::string text; std::getline(file, text);) {
    if (++line == 1 && text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    read_line(text, line);
  }
  if (!file.eof()) {
    throw gh::BadInput{fmt::format("{}: cannot read it: {}.", path_.string(), std::strerror(errno)),
                       "data"};
  }

  const bool is_complete = values_.size() == rows * columns;
  if (is_complete && rows > 1 && columns > 1 && rows != columns && !first_line_without(rows)) {
    refuse(0, fmt::format("it seems to be transposed: it has {} lines of {} numbers, and needs {} "
                          "rows of {}: {}.",
                          columns, rows, rows, columns, reason));
  }
  const bool is_list = columns == 1 || breaks == LineBreaks::anywhere || !first_line_without(1) ||
                       lines_.front() == lines_.back();
  if (const auto first = is_list ? std::nullopt : first_line_without(columns)) {
    refuse(*first, fmt::format("this row has {} numbers, and needs {}.", count_on_line_of(*first),
                               columns));
  }
  if (is_complete) return;
  const std::size_t unit = is_list ? 1 : columns;
  refuse_line(lines_.empty() ? 1 : lines_[std::min(rows * columns, lines_.size() - 1)],
              fmt::format("it has {} {}, and needs {}: {}.", values_.size() / unit,
                          is_list ? "numbers" : "rows", rows * columns / unit, reason));
}

// A carriage return between two numbers also ends a line, as in a spreadsheet's Macintosh text
// format.
void NumberFile::read_line(const std::string& text, std::uint32_t& line) {
  constexpr const char* blanks = " \t\r\v\f";
  for (std::size_t begin = text.find_first_not_of(blanks); begin != std::string::npos;) {
    const std::size_t end = std::min(text.find_first_of(blanks, begin), text.size());
    char* stop = nullptr;
    const double value = std::strtod(&text[begin], &stop);
    if (stop != &text[end] || !(std::abs(value) <= std::numeric_limits<float>::max())) {
      refuse_line(
          line, fmt::format("{} is not a finite number. The file must be plain text, with "
                            "white space between numbers and no header.",
                            in_quotes(text.substr(begin, std::min<std::size_t>(end - begin, 30)))));
    }
    values_.push_back(value);
    lines_.push_back(line);
    begin = text.find_first_not_of(blanks, end);
    if (begin != std::string::npos)
      line += static_cast<std::uint32_t>(std::count(&text[end], &text[begin], '\r'));
  }
}

std::optional<std::size_t> NumberFile::first_line_without(std::size_t count) const {
  for (std::size_t first = 0; first < lines_.size(); first += count) {
    if (count_on_line_of(first) != count) return first;
  }
  return std::nullopt;
}

std::size_t NumberFile::count_on_line_of(std::size_t first) const {
  std::size_t end = first;
  while (end < lines_.size() && lines_[end] == lines_[first]) ++end;
  return end - first;
}

std::vector<float> NumberFile::reals() const { return {values_.begin(), values_.end()}; }

unsigned NumberFile::integer(std::size_t i, const char* what, unsigned least, unsigned most) const {
  const double value = values_[i];
  if (value != std::floor(value) || value < least || value > most) {
    refuse(i, fmt::format("{} is {}, and must be a whole number from {} to {}.", what, value, least,
                          most));
  }
  return static_cast<unsigned>(value);
}

void NumberFile::refuse(std::size_t i, const std::string& cause) const {
  refuse_line(lines_[i], cause);
}

void NumberFile::refuse_line(std::uint32_t line, const std::string& cause) const {
  throw gh::BadInput{fmt::format("{}:{}: {}", path_.string(), line, cause), "data"};
}

}  // namespace hmc
