#include "plugins/hmc/problem/number_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <limits>

#include "gpuharness/error.hpp"

namespace hmc {

NumberFile::NumberFile(std::filesystem::path path, std::size_t rows, std::size_t columns,
                       const std::string& reason)
    : path_{std::move(path)} {
  std::ifstream file{path_};
  std::uint32_t line = 0;
  for (std::string text; std::getline(file, text);) {
    if (++line == 1 && text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
    read_line(text, line, columns);
  }
  if (!file.eof()) {
    throw gh::BadInput{fmt::format("{}: cannot read it: {}.", path_.string(), std::strerror(errno)),
                       "data"};
  }
  if (values_.size() == rows * columns) return;
  refuse_line(lines_.empty() ? 1 : lines_[std::min(rows * columns, lines_.size() - 1)],
              fmt::format("it has {} {}, and needs {}: {}.", values_.size() / columns,
                          columns == 1 ? "numbers" : "rows", rows, reason));
}

void NumberFile::read_line(const std::string& text, std::uint32_t line, std::size_t columns) {
  constexpr const char* blanks = " \t\r\v\f";
  const std::size_t before = values_.size();
  for (std::size_t begin = text.find_first_not_of(blanks); begin != std::string::npos;) {
    const std::size_t end = std::min(text.find_first_of(blanks, begin), text.size());
    char* stop = nullptr;
    const double value = std::strtod(&text[begin], &stop);
    if (stop != &text[end] || !(std::abs(value) <= std::numeric_limits<float>::max())) {
      refuse_line(line,
                  fmt::format("{:?} is not a finite number. The file must be plain text, with "
                              "white space between numbers and no header.",
                              text.substr(begin, std::min<std::size_t>(end - begin, 30))));
    }
    values_.push_back(value);
    lines_.push_back(line);
    begin = text.find_first_not_of(blanks, end);
  }
  if (const std::size_t count = values_.size() - before; count % columns != 0) {
    refuse_line(line, fmt::format("this row has {} numbers, and needs {}.", count, columns));
  }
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
