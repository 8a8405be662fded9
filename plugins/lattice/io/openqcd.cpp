// openQCD: T, X, Y, Z and three times the plaquette, then SU(3) links in double; all little-endian.
// There is no magic number and no checksum.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "plugins/lattice/io/formats.hpp"

namespace lattice {
namespace {

constexpr std::uint64_t openqcd_header_bytes = 24;

Coordinates openqcd_extents(std::string_view start) {
  const auto integer = [&](std::size_t i) {
    return load<std::int32_t>(&start[4 * i], ByteOrder::little);
  };
  return {integer(1), integer(2), integer(3), integer(0)};
}

}  // namespace

bool is_openqcd(std::string_view start) {
  return std::ranges::all_of(openqcd_extents(start),
                             [](std::int64_t extent) { return extent > 0 && extent < 1 << 16; });
}

GaugeFile read_openqcd_header(BinaryFile& file) {
  const std::string bytes = file.read(0, openqcd_header_bytes, "its header");
  GaugeFile header;
  header.path = file.path();
  header.extents = openqcd_extents(bytes);
  file.check_extents(header.extents);
  if (std::ranges::any_of(header.extents, [](std::int64_t extent) { return extent % 2 != 0; })) {
    file.refuse(fmt::format("its header is damaged: openQCD's extents are even, and these are {}",
                            fmt::join(header.extents, "x")));
  }
  header.plaquette = {load<double>(&bytes[16], ByteOrder::little) / 3, binary_plaquette_tolerance};
  header.data_offset = openqcd_header_bytes;
  header.byte_order = ByteOrder::little;
  header.order = LinkOrder::odd_sites;
  file.check_data_length(header, file.size() - openqcd_header_bytes);
  return header;
}

}  // namespace lattice
