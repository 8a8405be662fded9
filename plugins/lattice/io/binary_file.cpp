#include "plugins/lattice/io/binary_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "gpuharness/error.hpp"

namespace lattice {

BinaryFile::BinaryFile(std::string path) : path_{std::move(path)} {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) refuse("cannot be read: " + error.message());
  in_.open(path_, std::ios::binary);
  if (!in_) refuse(fmt::format("cannot be read: {}", std::strerror(errno)));
}

void BinaryFile::require_bytes(std::uint64_t offset, std::uint64_t count,
                               std::string_view what) const {
  if (offset <= size_ && count <= size_ - offset) return;
  refuse(
      fmt::format("is cut short: it ends after {} bytes, within {}. Copy it again", size_, what));
}

std::string BinaryFile::read(std::uint64_t offset, std::uint64_t count, std::string_view what) {
  require_bytes(offset, count, what);
  std::string bytes(count, '\0');
  in_.seekg(static_cast<std::streamoff>(offset));
  if (!in_.read(bytes.data(), static_cast<std::streamsize>(count))) {
    refuse(fmt::format("cannot be read: {}", std::strerror(errno)));
  }
  return bytes;
}

void BinaryFile::refuse(const std::string& cause) const {
  throw gh::BadInput{fmt::format("{}: {}.", path_, cause), "file"};
}

void BinaryFile::check_extents(const Coordinates& extents) const {
  double sites = 1;
  for (const auto extent : extents) sites *= static_cast<double>(extent);
  if (std::ranges::min(extents) < 1 || sites > 0x1p40) {
    refuse(fmt::format("its header is damaged: the extents {} are impossible",
                       fmt::join(extents, "x")));
  }
}

void BinaryFile::check_colors(int colors) const {
  if (colors >= 2 && colors <= max_file_colors) return;
  refuse(fmt::format("holds SU({}) links, and N must be from 2 to {}", colors, max_file_colors));
}

void BinaryFile::check_data_length(const GaugeFile& header, std::uint64_t present) const {
  const std::uint64_t needed = header.data_bytes();
  if (present == needed) return;
  refuse(fmt::format("{}: it has {} bytes of links, and the {} lattice of its header needs {}",
                     present < needed ? "is cut short" : "is too long", present,
                     fmt::join(header.extents, "x"), needed));
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

}  // namespace lattice
