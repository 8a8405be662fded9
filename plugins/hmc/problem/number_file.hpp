// A text file of numbers between white space. Every complaint is a gh::BadInput with file and line.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace hmc {

class NumberFile {
 public:
  // It must hold `rows` rows of `columns` numbers, for the reason given, as in "one for each
  // study".
  NumberFile(std::filesystem::path path, std::size_t rows, std::size_t columns,
             const std::string& reason);

  [[nodiscard]] double real(std::size_t i) const { return values_[i]; }
  [[nodiscard]] std::vector<float> reals() const;

  // `what` names the number in a complaint.
  [[nodiscard]] unsigned integer(std::size_t i, const char* what, unsigned least,
                                 unsigned most) const;

  // Blames the line of number i.
  [[noreturn]] void refuse(std::size_t i, const std::string& cause) const;

 private:
  void read_line(const std::string& text, std::uint32_t line, std::size_t columns);
  [[noreturn]] void refuse_line(std::uint32_t line, const std::string& cause) const;

  std::filesystem::path path_;
  std::vector<double> values_;
  std::vector<std::uint32_t> lines_;
};

}  // namespace hmc
