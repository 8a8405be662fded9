// A text file of numbers separated by white space. Every error is a gh::BadInput that names the
// file and the line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace hmc {

// Where the lines of a table may end. The numbers always come row by row.
enum class LineBreaks : std::uint8_t {
  regular,  // after each row, after each number, or only at the end
  anywhere
};

class NumberFile {
 public:
  // The file must hold `rows` rows of `columns` numbers. `reason` explains that count in errors, as
  // in "one for each study". A file with one line per column is refused as transposed.
  NumberFile(std::filesystem::path path, std::size_t rows, std::size_t columns,
             const std::string& reason, LineBreaks breaks = LineBreaks::regular);

  [[nodiscard]] double real(std::size_t i) const { return values_[i]; }
  [[nodiscard]] std::vector<float> reals() const;

  // `what` names the number in an error message.
  [[nodiscard]] unsigned integer(std::size_t i, const char* what, unsigned least,
                                 unsigned most) const;

  // Throws an error that names the line of number i.
  [[noreturn]] void refuse(std::size_t i, const std::string& cause) const;

 private:
  void read_line(const std::string& text, std::uint32_t& line);
  // The index of the first number on the first non-empty line that does not have `count` numbers.
  [[nodiscard]] std::optional<std::size_t> first_line_without(std::size_t count) const;
  [[nodiscard]] std::size_t count_on_line_of(std::size_t first) const;
  [[noreturn]] void refuse_line(std::uint32_t line, const std::string& cause) const;

  std::filesystem::path path_;
  std::vector<double> values_;
  std::vector<std::uint32_t> lines_;
};

}  // namespace hmc
