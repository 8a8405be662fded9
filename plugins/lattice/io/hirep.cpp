// HiRep: N, T, X, Y, Z and the plaquette, then the links, all big-endian. There is no magic number
// and no checksum, and only the file's length tells matrices from quaternions.
#include "plugins/lattice/io/formats.hpp"

namespace lattice {
namespace {

constexpr std::uint64_t hirep_header_bytes = 28;
constexpr std::uint64_t four_fermion_bytes = 16;

}  // namespace

bool is_hirep(std::string_view start) {
  const auto colors = load<std::int32_t>(start, ByteOrder::big);
  return colors >= 2 && colors <= 1000;
}

GaugeFile read_hirep_header(BinaryFile& file) {
  const std::string bytes = file.read(0, hirep_header_bytes, "its header");
  const auto integer = [&](std::size_t i) {
    return load<std::int32_t>(&bytes[4 * i], ByteOrder::big);
  };
  GaugeFile header;
  header.path = file.path();
  header.colors = integer(0);
  header.extents = {integer(2), integer(3), integer(4), integer(1)};
  header.plaquette = {load<double>(&bytes[20], ByteOrder::big), binary_plaquette_tolerance};
  header.weights_open_boundaries = true;
  header.data_offset = hirep_header_bytes;
  header.order = LinkOrder::z_fastest;
  file.check_colors(header.colors);
  file.check_extents(header.extents);

  const std::uint64_t present = file.size() - hirep_header_bytes;
  for (const LinkForm form : {LinkForm::matrix, LinkForm::quaternion}) {
    if (form == LinkForm::quaternion && header.colors != 2) continue;
    header.form = form;
    for (const std::uint64_t extra : {four_fermion_bytes, std::uint64_t{0}}) {
      header.extra_site_bytes = extra;
      if (header.data_bytes() == present) return header;
    }
  }
  if (present > header.data_bytes()) header.form = LinkForm::matrix;
  file.check_data_length(header, present);
  return header;
}

}  // namespace lattice
