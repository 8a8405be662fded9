// HiRep: N, T, X, Y, Z and the plaquette, then the links; all big-endian. There is no magic number
// and no checksum, and only the length tells the forms apart.
#include <fmt/format.h>

#include <algorithm>
#include <boost/endian/conversion.hpp>

#include "plugins/lattice/files/formats.hpp"

namespace lattice {
namespace {

constexpr std::uint64_t header_bytes = 28;
constexpr std::uint64_t four_fermion_bytes = 16;

// HiRep warns at 1e-12. This leaves room for another order of summation on a large lattice.
constexpr double hirep_plaquette_tolerance = 1e-10;

template <class T>
T big_endian_at(const std::string& bytes, std::size_t offset) {
  return boost::endian::endian_load<T, sizeof(T), boost::endian::order::big>(
      reinterpret_cast<const unsigned char*>(&bytes[offset]));
}

}  // namespace

GaugeFile read_hirep_header(BinaryFile& file) {
  const std::string bytes = file.read(0, header_bytes, "what would be a header");
  const auto integer = [&](std::size_t i) { return big_endian_at<std::int32_t>(bytes, 4 * i); };
  GaugeFile header;
  header.path = file.path();
  header.colors = integer(0);
  header.extents = {integer(2), integer(3), integer(4), integer(1)};
  header.plaquette = {big_endian_at<double>(bytes, 20), hirep_plaquette_tolerance};
  header.data_offset = header_bytes;
  header.is_in_hirep_order = true;

  if (header.colors < 2 || header.colors > 1000) {
    file.refuse("is no NERSC, ILDG or HiRep gauge configuration");
  }
  if (header.colors > most_file_colors) {
    file.refuse(fmt::format("holds SU({}) links, and the limit is SU({})", header.colors,
                            most_file_colors));
  }
  file.check_extents(header.extents);

  const std::uint64_t present = file.size() - header_bytes;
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
