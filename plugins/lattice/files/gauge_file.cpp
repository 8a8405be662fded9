#include "plugins/lattice/files/gauge_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>

#include "gpuharness/error.hpp"
#include "plugins/lattice/files/formats.hpp"

namespace lattice {

std::uint64_t GaugeFile::link_bytes() const {
  if (form == LinkForm::quaternion) return 4 * real_bytes;
  const int rows = form == LinkForm::two_rows ? 2 : colors;
  return 2 * real_bytes * rows * colors;
}

BinaryFile::BinaryFile(std::string path) : path_{std::move(path)} {
  std::error_code error;
  size_ = std::filesystem::file_size(path_, error);
  if (error) refuse("cannot be read: " + error.message());
  in_.open(path_, std::ios::binary);
  if (!in_) refuse(fmt::format("cannot be read: {}", std::strerror(errno)));
}

void BinaryFile::demand(std::uint64_t offset, std::uint64_t count, std::string_view what) const {
  if (offset <= size_ && count <= size_ - offset) return;
  refuse(
      fmt::format("is cut short: it ends after {} bytes, within {}. Copy it again", size_, what));
}

std::string BinaryFile::read(std::uint64_t offset, std::uint64_t count, std::string_view what) {
  demand(offset, count, what);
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
    refuse(fmt::format("its header is damaged: no lattice is {}", fmt::join(extents, "x")));
  }
}

void BinaryFile::check_data_length(const GaugeFile& header, std::uint64_t present) const {
  const std::uint64_t needed = header.data_bytes();
  if (present == needed) return;
  refuse(fmt::format("{}: it has {} bytes of links, and the {} lattice of its header needs {}",
                     present < needed ? "is cut short" : "is too long", present,
                     fmt::join(header.extents, "x"), needed));
}

std::string_view BinaryFile::trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

GaugeFile open_gauge_file(const std::string& path, const std::optional<Coordinates>& extents) {
  BinaryFile file{path};
  if (file.size() == 0) file.refuse("is empty");
  const std::string start = file.read(0, std::min<std::uint64_t>(file.size(), 64), "its header");
  if (start.starts_with(lime_magic)) return read_ildg_header(file, extents);
  if (BinaryFile::trimmed(start).starts_with(nersc_magic)) return read_nersc_header(file);
  return read_hirep_header(file);
}

}  // namespace lattice
