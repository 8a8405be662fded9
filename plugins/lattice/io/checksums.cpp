#include "plugins/lattice/io/checksums.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <zlib.h>

#include <bit>

namespace lattice {
namespace {

std::uint32_t nersc_sum(const std::string& data, ByteOrder order) {
  std::uint32_t sum = 0;
  for (std::size_t at = 0; at < data.size(); at += 4) sum += load<std::uint32_t>(&data[at], order);
  return sum;
}

template <class Word>
void verify_rotated_sums(const BinaryFile& file, const RotatedSums& stored, std::uint64_t count,
                         const Word& word_at) {
  RotatedSums sums{};
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint32_t word = word_at(i);
    sums[0] ^= std::rotl(word, static_cast<int>(i % 29));
    sums[1] ^= std::rotl(word, static_cast<int>(i % 31));
  }
  if (sums == stored) return;
  file.refuse(fmt::format("is damaged: it stores the checksums {:08x}, and its data give {:08x}",
                          fmt::join(stored, " "), fmt::join(sums, " ")));
}

}  // namespace

ByteOrder verify_checksums(const BinaryFile& file, const GaugeFile& header,
                           const std::string& data) {
  const ByteOrder usual =
      header.byte_order == ByteOrder::little ? ByteOrder::little : ByteOrder::big;
  if (header.milc_checksum) {
    verify_rotated_sums(file, *header.milc_checksum, data.size() / 4,
                        [&](std::uint64_t i) { return load<std::uint32_t>(&data[4 * i], usual); });
  }
  if (header.scidac_checksum) {
    const std::uint64_t length = header.site_bytes();
    verify_rotated_sums(file, *header.scidac_checksum, header.sites(), [&](std::uint64_t site) {
      return static_cast<std::uint32_t>(
          crc32_z(0, reinterpret_cast<const Bytef*>(&data[site * length]), length));
    });
  }
  if (!header.nersc_checksum) return usual;
  const std::uint32_t sum = nersc_sum(data, usual);
  if (sum == *header.nersc_checksum) return usual;
  if (header.byte_order == ByteOrder::from_checksum &&
      nersc_sum(data, ByteOrder::little) == *header.nersc_checksum) {
    return ByteOrder::little;
  }
  file.refuse(
      fmt::format("is damaged: its header stores the checksum {:08x}, and its data give {:08x}",
                  *header.nersc_checksum, sum));
}

}  // namespace lattice
