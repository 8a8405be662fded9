#include "plugins/lattice/files/link_reader.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <bit>
#include <boost/endian/conversion.hpp>
#include <memory>

#include "plugins/lattice/files/formats.hpp"
#include "plugins/lattice/links.hpp"

namespace lattice {
namespace {

static_assert(most_file_colors <= references::lattice::most_colors);

// Float32 links reach about 1e-6.
constexpr double unitarity_tolerance = 1e-4;

template <class T>
T load(const char* bytes, ByteOrder order) {
  namespace endian = boost::endian;
  const auto* at = reinterpret_cast<const unsigned char*>(bytes);
  return order == ByteOrder::little ? endian::endian_load<T, sizeof(T), endian::order::little>(at)
                                    : endian::endian_load<T, sizeof(T), endian::order::big>(at);
}

std::uint32_t nersc_sum(const std::string& data, ByteOrder order) {
  std::uint32_t sum = 0;
  for (std::size_t at = 0; at < data.size(); at += 4) sum += load<std::uint32_t>(&data[at], order);
  return sum;
}

// Returns the data's byte order, which the checksum decides where the header does not.
ByteOrder verify_nersc_sum(const BinaryFile& file, const GaugeFile& header,
                           const std::string& data) {
  const ByteOrder usual =
      header.byte_order == ByteOrder::little ? ByteOrder::little : ByteOrder::big;
  if (!header.nersc_checksum) return usual;
  const std::uint32_t sum = nersc_sum(data, usual);
  if (sum == *header.nersc_checksum) return usual;
  if (header.byte_order == ByteOrder::as_checksum_says &&
      nersc_sum(data, ByteOrder::little) == *header.nersc_checksum) {
    return ByteOrder::little;
  }
  file.refuse(
      fmt::format("is damaged: its header stores the checksum {:08x}, and its data give {:08x}",
                  *header.nersc_checksum, sum));
}

void verify_scidac_sums(const BinaryFile& file, const GaugeFile& header, const std::string& data) {
  if (!header.scidac_checksum) return;
  const std::uint64_t length = header.site_bytes();
  std::array<std::uint32_t, 2> sums{};
  for (std::uint64_t site = 0; site < header.sites(); ++site) {
    const auto crc = static_cast<std::uint32_t>(
        crc32_z(0, reinterpret_cast<const Bytef*>(&data[site * length]), length));
    sums[0] ^= std::rotl(crc, static_cast<int>(site % 29));
    sums[1] ^= std::rotl(crc, static_cast<int>(site % 31));
  }
  if (sums == *header.scidac_checksum) return;
  file.refuse(fmt::format("is damaged: it stores the checksums {:08x}, and its data give {:08x}",
                          fmt::join(*header.scidac_checksum, " "), fmt::join(sums, " ")));
}

Matrix decode_link(const GaugeFile& header, const std::string& data, const Coordinates& site,
                   int direction) {
  const auto [x, y, z, t] = site;
  const Coordinates& size = header.extents;
  const std::size_t number = header.is_in_hirep_order
                                 ? z + size[2] * (y + size[1] * (x + size[0] * t))
                                 : Layout{size}.number(site);
  const int place = header.is_in_hirep_order ? (direction + 1) % 4 : direction;
  const char* first = &data[number * header.site_bytes() + place * header.link_bytes()];
  const auto real = [&](int i) {
    const char* at = first + i * header.real_bytes;
    return header.real_bytes == 4 ? load<float>(at, header.byte_order)
                                  : load<double>(at, header.byte_order);
  };

  if (header.form == LinkForm::quaternion)
    return from_quaternion(real(0), real(1), real(2), real(3));
  Matrix u(header.colors, header.colors);
  const int stored_rows = header.form == LinkForm::two_rows ? 2 : header.colors;
  for (int i = 0; i < stored_rows * header.colors; ++i)
    u.data()[i] = {real(2 * i), real(2 * i + 1)};
  for (int i = 0; header.form == LinkForm::two_rows && i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    u(2, i) = std::conj(u(0, j) * u(1, k) - u(0, k) * u(1, j));
  }
  return u;
}

void verify_figures(const BinaryFile& file, const GaugeFile& header,
                    const references::lattice::Observables& seen) {
  if (!std::isfinite(seen.plaquette)) file.refuse("is damaged: its links hold NaN or infinity");
  const auto compare = [&](const char* name, const std::optional<StoredFigure>& stored,
                           double computed) {
    if (!stored || std::abs(computed - stored->value) <= stored->tolerance) return;
    file.refuse(
        fmt::format("is damaged{}: its header stores the {} {:.12g}, and its links give {:.12g}",
                    header.is_in_hirep_order ? ", or its boundaries are not periodic" : "", name,
                    stored->value, computed));
  };
  compare("plaquette", header.plaquette, seen.plaquette);
  compare("link trace", header.link_trace, seen.link_trace);

  const bool is_vouched_for = header.plaquette || header.nersc_checksum || header.scidac_checksum;
  if (!is_vouched_for && seen.unitarity_defect > unitarity_tolerance) {
    file.refuse(fmt::format("is damaged: it has no checksum, and a link misses unitarity by {:.2g}",
                            seen.unitarity_defect));
  }
}

}  // namespace

references::lattice::Links read_links(const GaugeFile& header) {
  BinaryFile file{header.path};
  const auto data = std::make_shared<const std::string>(
      file.read(header.data_offset, header.data_bytes(), "its links"));
  verify_scidac_sums(file, header, *data);
  GaugeFile settled = header;
  settled.byte_order = verify_nersc_sum(file, header, *data);

  references::lattice::Links links = [settled, data](const Coordinates& site, int direction) {
    return decode_link(settled, *data, site, direction);
  };
  verify_figures(file, header, references::lattice::observe(header.extents, links));
  return links;
}

}  // namespace lattice
