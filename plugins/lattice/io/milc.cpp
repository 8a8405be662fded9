// MILC's own format, in either byte order: a magic number, the extents, a time stamp, the order of
// the sites and two checksums; then SU(3) links in float32.
#include "plugins/lattice/io/formats.hpp"

namespace lattice {
namespace {

constexpr std::uint32_t milc_magic = 20103;
constexpr std::uint64_t milc_header_bytes = 96;

ByteOrder milc_byte_order(std::string_view start) {
  const bool is_big = load<std::uint32_t>(start, ByteOrder::big) == milc_magic;
  return is_big ? ByteOrder::big : ByteOrder::little;
}

}  // namespace

bool is_milc(std::string_view start) {
  return load<std::uint32_t>(start, milc_byte_order(start)) == milc_magic;
}

GaugeFile read_milc_header(BinaryFile& file) {
  const std::string bytes = file.read(0, milc_header_bytes, "its header");
  GaugeFile header;
  header.path = file.path();
  header.byte_order = milc_byte_order(bytes);
  const auto word = [&](std::size_t at) {
    return load<std::uint32_t>(&bytes[at], header.byte_order);
  };
  header.extents = {word(4), word(8), word(12), word(16)};
  file.check_extents(header.extents);
  if (word(84) != 0) {
    file.refuse("does not have its sites in natural order. Save it with MILC's save_serial");
  }
  header.milc_checksum = {word(88), word(92)};
  header.data_offset = milc_header_bytes;
  header.real_bytes = 4;
  file.check_data_length(header, file.size() - milc_header_bytes);
  return header;
}

}  // namespace lattice
