// Bounded reads from a gauge configuration, and the checks that every header parser needs.
#pragma once

#include <boost/endian/conversion.hpp>
#include <charconv>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/lattice/io/gauge_file.hpp"

namespace lattice {

template <class T>
T load(const char* bytes, ByteOrder order) {
  namespace endian = boost::endian;
  const auto* at = reinterpret_cast<const unsigned char*>(bytes);
  return order == ByteOrder::little ? endian::endian_load<T, sizeof(T), endian::order::little>(at)
                                    : endian::endian_load<T, sizeof(T), endian::order::big>(at);
}

template <class T>
T load(std::string_view bytes, ByteOrder order) {
  return load<T>(&bytes.front(), order);
}

std::string_view trimmed(std::string_view text);

// The whole of `text` as a number, if it is one. Integers are in `base`.
template <class T>
std::optional<T> parsed(std::string_view text, int base = 10) {
  std::string_view digits = trimmed(text);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  if (base == 16 && (digits.starts_with("0x") || digits.starts_with("0X"))) digits.remove_prefix(2);
  T value{};
  std::from_chars_result result{};
  if constexpr (std::is_integral_v<T>) {
    result = std::from_chars(digits.begin(), digits.end(), value, base);
  } else {
    result = std::from_chars(digits.begin(), digits.end(), value);
  }
  if (result.ec != std::errc{} || result.ptr != digits.end()) return std::nullopt;
  return value;
}

// Every failure is a gh::BadInput that names the file.
class BinaryFile {
 public:
  explicit BinaryFile(std::string path);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }

  // Throws unless the file has `count` bytes at `offset`. `what` names them in the message.
  void require_bytes(std::uint64_t offset, std::uint64_t count, std::string_view what) const;
  std::string read(std::uint64_t offset, std::uint64_t count, std::string_view what);

  [[noreturn]] void refuse(const std::string& cause) const;

  // Refuses impossible extents, so that sizes computed from them cannot overflow.
  void check_extents(const Coordinates& extents) const;

  // Refuses an SU(N) that the operations do not support.
  void check_colors(int colors) const;

  // Refuses link data whose length does not match the lattice in the header.
  void check_data_length(const GaugeFile& header, std::uint64_t present) const;

  // Like `parsed`, but throws if the text is not a number.
  template <class T>
  [[nodiscard]] T number(std::string_view text, std::string_view name, int base = 10) const {
    if (const std::optional<T> value = parsed<T>(text, base)) return *value;
    refuse("its " + std::string{name} + " is \"" + std::string{text} +
           "\", which is not a valid number");
  }

 private:
  std::string path_;
  std::ifstream in_;
  std::uint64_t size_ = 0;
};

}  // namespace lattice
