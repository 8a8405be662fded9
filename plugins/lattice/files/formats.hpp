// The header parsers, and what they share.
#pragma once

#include <charconv>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/lattice/files/gauge_file.hpp"

namespace lattice {

// Every failure is a gh::BadInput that names the file.
class BinaryFile {
 public:
  explicit BinaryFile(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  // Refuses a file that ends before `count` bytes of `what`.
  void demand(std::uint64_t offset, std::uint64_t count, std::string_view what) const;
  std::string read(std::uint64_t offset, std::uint64_t count, std::string_view what);

  [[noreturn]] void refuse(const std::string& cause) const;

  // Refuses extents that no lattice has, so that sizes computed from them cannot overflow.
  void check_extents(const Coordinates& extents) const;

  // Refuses link data of another length than the header's lattice needs.
  void check_data_length(const GaugeFile& header, std::uint64_t present) const;

  // The whole of `text` as a number. Integers are in `base`.
  template <class T>
  T number(std::string_view text, std::string_view name, int base = 10) const {
    std::string_view digits = trimmed(text);
    if (digits.starts_with('+')) digits.remove_prefix(1);
    if (base == 16 && (digits.starts_with("0x") || digits.starts_with("0X")))
      digits.remove_prefix(2);
    T value{};
    std::from_chars_result result{};
    if constexpr (std::is_integral_v<T>) {
      result = std::from_chars(digits.begin(), digits.end(), value, base);
    } else {
      result = std::from_chars(digits.begin(), digits.end(), value);
    }
    if (result.ec != std::errc{} || result.ptr != digits.end()) {
      refuse("its " + std::string{name} + " is \"" + std::string{text} +
             "\", which is no valid number");
    }
    return value;
  }

  static std::string_view trimmed(std::string_view text);

 private:
  std::string path_;
  std::ifstream in_;
  std::uint64_t size_ = 0;
};

inline constexpr std::string_view nersc_magic = "BEGIN_HEADER";
inline constexpr std::string_view lime_magic = "\x45\x67\x89\xab";

GaugeFile read_nersc_header(BinaryFile& file);
GaugeFile read_ildg_header(BinaryFile& file, const std::optional<Coordinates>& extents);
GaugeFile read_hirep_header(BinaryFile& file);

}  // namespace lattice
