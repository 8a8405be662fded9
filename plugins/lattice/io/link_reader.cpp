#include "plugins/lattice/io/link_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <memory>

#include "plugins/lattice/io/checksums.hpp"
#include "plugins/lattice/operation/links.hpp"

namespace lattice {
namespace {

static_assert(max_file_colors <= references::lattice::max_colors);

// Links that were stored in float32 are unitary to about 1e-6.
constexpr double unitarity_tolerance = 1e-4;

std::uint64_t number_with_z_fastest(const Coordinates& site, const Coordinates& size) {
  const auto [x, y, z, t] = site;
  return z + size[2] * (y + size[1] * (x + size[0] * t));
}

// Where a link starts in the data.
std::uint64_t link_offset(const GaugeFile& header, Coordinates site, int direction) {
  const Coordinates& size = header.extents;
  if (header.order == LinkOrder::x_fastest) {
    return Layout{size}.number(site) * header.site_bytes() + direction * header.link_bytes();
  }
  const int place = (direction + 1) % 4;
  if (header.order == LinkOrder::z_fastest) {
    return number_with_z_fastest(site, size) * header.site_bytes() + place * header.link_bytes();
  }
  // A link that leaves an even site is stored with the odd site that it reaches.
  const bool is_even = (site[0] + site[1] + site[2] + site[3]) % 2 == 0;
  if (is_even) site[direction] = (site[direction] + 1) % size[direction];
  const std::uint64_t odd_site = number_with_z_fastest(site, size) / 2;
  return (8 * odd_site + 2 * place + (is_even ? 1 : 0)) * header.link_bytes();
}

Matrix decode_link(const GaugeFile& header, const std::string& data, const Coordinates& site,
                   int direction) {
  const char* first = &data[link_offset(header, site, direction)];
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

void verify_stored_values(const BinaryFile& file, const GaugeFile& header,
                          const references::lattice::Observables& seen) {
  const bool is_unitary =
      std::isfinite(seen.plaquette) && seen.unitarity_defect <= unitarity_tolerance;
  if (header.is_n_inferred && !is_unitary) {
    file.refuse(
        fmt::format("is damaged, or is not an SU({}) field of {} sites: its links are not unitary",
                    header.colors, fmt::join(header.extents, "x")));
  }
  if (!std::isfinite(seen.plaquette)) file.refuse("is damaged: its links hold NaN or infinity");
  const auto compare = [&](const char* name, const std::optional<StoredValue>& stored,
                           double computed, const char* other_cause) {
    if (!stored || std::abs(computed - stored->value) <= stored->tolerance) return;
    file.refuse(
        fmt::format("is damaged{}: its header stores the {} {:.12g}, and its links give {:.12g}",
                    other_cause, name, stored->value, computed));
  };
  compare("plaquette", header.plaquette,
          header.weights_open_boundaries ? seen.weighted_plaquette : seen.plaquette,
          header.has_checksum() ? "" : ", or its boundaries are neither periodic nor open");
  compare("link trace", header.link_trace, seen.link_trace, "");

  if (!header.plaquette && !header.has_checksum() && !is_unitary) {
    file.refuse(fmt::format(
        "is damaged: it has no checksum, and a link differs from a unitary matrix by {:.2g}",
        seen.unitarity_defect));
  }
}

}  // namespace

references::lattice::Links read_links(const GaugeFile& header) {
  BinaryFile file{header.path};
  const auto data = std::make_shared<const std::string>(
      file.read(header.data_offset, header.data_bytes(), "its links"));
  GaugeFile resolved = header;
  resolved.byte_order = verify_checksums(file, header, *data);

  references::lattice::Links links = [resolved, data](const Coordinates& site, int direction) {
    return decode_link(resolved, *data, site, direction);
  };
  verify_stored_values(file, header, references::lattice::observe(header.extents, links));
  return links;
}

}  // namespace lattice
