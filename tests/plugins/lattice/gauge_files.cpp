#include "tests/plugins/lattice/gauge_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <boost/crc.hpp>
#include <cstring>
#include <numbers>

#include "references/lattice/observables.hpp"

namespace test {
namespace {

using references::lattice::Coordinates;
using references::lattice::Matrix;

constexpr double flux_angle = 2 * std::numbers::pi / 4;

// A product of SU(2) rotations of neighbouring rows, by angles that vary wildly with the site.
Matrix rotation(int colors, const Coordinates& site) {
  const auto seed = static_cast<double>(1 + site[0] + 7 * site[1] + 41 * site[2] + 233 * site[3]);
  Matrix g = Matrix::Identity(colors, colors);
  for (int row = 0; row + 1 < colors; ++row) {
    const auto a = std::cos(seed + row) * std::polar(1.0, 3 * seed);
    const auto b = std::sin(seed + row) * std::polar(1.0, 5 * seed + row);
    Matrix factor = Matrix::Identity(colors, colors);
    factor.block(row, row, 2, 2) << a, b, -std::conj(b), std::conj(a);
    g = Matrix{factor.lazyProduct(g)};
  }
  return g;
}

// Before the rotation U_x = diag(e^{i a y}, e^{-i a y}, 1, ...), and the other links are 1.
Matrix flux_link(const Flux& flux, const Coordinates& site, int direction) {
  if (flux.is_open && direction == 3 && site[3] == flux.extents[3] - 1) {
    return Matrix::Zero(flux.colors, flux.colors);
  }
  Matrix u = rotation(flux.colors, site);
  if (direction == 0) {
    u.col(0) *= std::polar(1.0, flux_angle * static_cast<double>(site[1]));
    u.col(1) *= std::polar(1.0, -flux_angle * static_cast<double>(site[1]));
  }
  Coordinates next = site;
  next[direction] = (next[direction] + 1) % flux.extents[direction];
  return u.lazyProduct(rotation(flux.colors, next).adjoint());
}

// `axes` runs from the fastest to the slowest.
Coordinates site_numbered(const Flux& flux, std::int64_t number, const std::array<int, 4>& axes) {
  Coordinates site{};
  for (const int axis : axes) {
    site[axis] = number % flux.extents[axis];
    number /= flux.extents[axis];
  }
  return site;
}

template <class T>
std::string stored(T value, bool big_endian = true) {
  std::string bytes{reinterpret_cast<const char*>(&value), sizeof value};
  if (big_endian) std::ranges::reverse(bytes);
  return bytes;
}

std::string stored_rows(const Matrix& u, Eigen::Index rows, int bits, bool big_endian = true) {
  std::string bytes;
  for (Eigen::Index i = 0; i < rows * u.cols(); ++i) {
    const auto entry = u(i / u.cols(), i % u.cols());
    for (const double real : {entry.real(), entry.imag()}) {
      bytes += bits == 32 ? stored(static_cast<float>(real), big_endian) : stored(real, big_endian);
    }
  }
  return bytes;
}

// In the order of NERSC, MILC and ILDG.
std::string stored_site(const Flux& flux, std::int64_t number, bool two_rows, int bits,
                        bool big_endian = true) {
  std::string bytes;
  for (int direction = 0; direction < 4; ++direction) {
    const Matrix u = flux_link(flux, site_numbered(flux, number, {0, 1, 2, 3}), direction);
    bytes += stored_rows(u, two_rows ? 2 : flux.colors, bits, big_endian);
  }
  return bytes;
}

std::uint32_t word_at(const std::string& data, std::size_t i, bool big_endian) {
  std::uint32_t word = 0;
  for (std::size_t k = 0; k < 4; ++k) {
    word = word << 8 | static_cast<unsigned char>(data[4 * i + (big_endian ? k : 3 - k)]);
  }
  return word;
}

std::string description_records(const LimeStyle& style, const Flux& flux) {
  const auto [x, y, z, t] = flux.extents;
  if (style.description == Description::none) return "";
  if (style.description == Description::ildg) {
    return lime_record(
        "ildg-format",
        fmt::format(R"(<?xml version="1.0"?><ildgFormat xmlns="http://www.lqcd.org/ildg">)"
                    "<field>su{}gauge</field>{}<precision>{}</precision>"
                    "<lx>{}</lx><ly> {} </ly><lz>{}</lz><lt>{}</lt></ildgFormat>",
                    flux.colors, style.two_rows ? "<rows>2</rows>" : "", style.bits, x, y, z, t));
  }
  return lime_record(
             "scidac-private-file-xml",
             fmt::format("<scidacFile><dims>{} {} {} {} </dims></scidacFile>", x, y, z, t)) +
         lime_record("scidac-private-record-xml",
                     fmt::format("<scidacRecord><datatype>QDP_{0}{1}_ColorMatrix</datatype>"
                                 "<precision>{0}</precision><colors>{1}</colors>"
                                 "<datacount>4</datacount></scidacRecord>",
                                 style.bits == 32 ? 'F' : 'D', flux.colors));
}

}  // namespace

std::int64_t Flux::sites() const { return extents[0] * extents[1] * extents[2] * extents[3]; }

std::string Flux::dims() const { return fmt::format("{}", fmt::join(extents, "x")); }

// One plane in six has the trace 2 cos a + N - 2. An open lattice loses three planes of one slice.
double Flux::plaquette() const {
  const double lost = is_open ? 0.5 / static_cast<double>(extents[3]) : 0;
  return 1 - (2 - 2 * std::cos(flux_angle)) / (6 * colors) - lost;
}

std::string nersc_file(const NerscStyle& style, const Flux& flux) {
  std::string data;
  for (std::int64_t site = 0; site < flux.sites(); ++site) {
    data += stored_site(flux, site, style.two_rows, style.bits, style.big_endian);
  }
  std::uint32_t checksum = 0;
  for (std::size_t i = 0; i < data.size() / 4; ++i) checksum += word_at(data, i, style.big_endian);
  const std::string type =
      style.two_rows ? "4D_SU3_GAUGE" : fmt::format("4D_SU{0}_GAUGE_{0}x{0}", flux.colors);
  const char* order = style.big_endian ? "BIG" : "LITTLE";
  const auto [x, y, z, t] = flux.extents;
  return fmt::format(
             "BEGIN_HEADER{0}DATATYPE = {1}{0}DIMENSION_1 = {6}{0}DIMENSION_2={7}{0}"
             "DIMENSION_3  =  {8} {0}DIMENSION_4 = {9}{0}CHECKSUM = {2:x}{0}PLAQUETTE = {3:.10f}{0}"
             "FLOATING_POINT = IEEE{4}{5}{0}END_HEADER{0}",
             style.newline, type, checksum, flux.plaquette(), style.bits,
             style.names_byte_order ? order : "", x, y, z, t) +
         data;
}

// The slices are all alike, so HiRep's weights give an open lattice the plaquette of a periodic
// one.
std::string hirep_file(const Flux& flux, bool quaternions, bool four_fermion) {
  std::string bytes = stored(std::int32_t{flux.colors});
  for (const int axis : {3, 0, 1, 2})
    bytes += stored(static_cast<std::int32_t>(flux.extents[axis]));
  bytes += stored(Flux{.colors = flux.colors}.plaquette());
  for (std::int64_t site = 0; site < flux.sites(); ++site) {
    for (const int direction : {3, 0, 1, 2}) {
      const Matrix u = flux_link(flux, site_numbered(flux, site, {2, 1, 0, 3}), direction);
      if (quaternions) {
        for (const double q : {u(0, 0).real(), u(0, 1).imag(), -u(0, 1).real(), u(0, 0).imag()}) {
          bytes += stored(q);
        }
      } else {
        bytes += stored_rows(u, flux.colors, 64);
      }
    }
    if (four_fermion) bytes += stored(0.25) + stored(0.5);
  }
  return bytes;
}

std::string milc_file(bool big_endian) {
  const Flux flux;
  std::string data;
  for (std::int64_t site = 0; site < flux.sites(); ++site) {
    data += stored_site(flux, site, false, 32, big_endian);
  }
  std::uint32_t sum29 = 0;
  std::uint32_t sum31 = 0;
  for (int i = 0; i < std::ssize(data) / 4; ++i) {
    sum29 ^= std::rotl(word_at(data, i, big_endian), i % 29);
    sum31 ^= std::rotl(word_at(data, i, big_endian), i % 31);
  }
  std::string bytes = stored(20103, big_endian);
  for (const auto extent : flux.extents) bytes += stored(static_cast<int>(extent), big_endian);
  bytes += "Thu Jan  1 00:00:00 1970";
  bytes.resize(20 + 64);
  return bytes + stored(0) + stored(sum29, big_endian) + stored(sum31, big_endian) + data;
}

std::string openqcd_file(const Flux& flux) {
  std::string bytes;
  for (const int axis : {3, 0, 1, 2}) bytes += stored(static_cast<int>(flux.extents[axis]), false);
  bytes += stored(3 * flux.plaquette(), false);
  for (std::int64_t number = 0; number < flux.sites(); ++number) {
    const Coordinates site = site_numbered(flux, number, {2, 1, 0, 3});
    if ((site[0] + site[1] + site[2] + site[3]) % 2 == 0) continue;
    for (const int direction : {3, 0, 1, 2}) {
      Coordinates before = site;
      before[direction] = (site[direction] == 0 ? flux.extents[direction] : site[direction]) - 1;
      bytes += stored_rows(flux_link(flux, site, direction), 3, 64, false);
      bytes += stored_rows(flux_link(flux, before, direction), 3, 64, false);
    }
  }
  return bytes;
}

std::string lime_record(std::string type, std::string data) {
  const std::string header = stored(std::uint32_t{0x4567'89ab}) + stored(std::uint16_t{1}) +
                             stored(std::uint16_t{0}) + stored(std::uint64_t{data.size()});
  type.resize(128);
  data.resize((data.size() + 7) / 8 * 8);
  return header + type + data;
}

std::string lime_file(const LimeStyle& style, const Flux& flux) {
  std::string data;
  std::uint32_t suma = 0;
  std::uint32_t sumb = 0;
  for (int site = 0; site < flux.sites(); ++site) {
    const std::string links = stored_site(flux, site, style.two_rows, style.bits);
    boost::crc_32_type crc;
    crc.process_bytes(links.data(), links.size());
    suma ^= std::rotl(std::uint32_t{crc.checksum()}, site % 29);
    sumb ^= std::rotl(std::uint32_t{crc.checksum()}, site % 31);
    data += links;
  }
  const std::string checksum = fmt::format(
      "<scidacChecksum><suma>{:x}</suma><sumb>{:x}</sumb></scidacChecksum>{}", suma, sumb, '\0');
  const bool is_scidac = style.description == Description::scidac;
  return description_records(style, flux) +
         lime_record(is_scidac ? "scidac-binary-data" : "ildg-binary-data", data) +
         (style.with_checksum ? lime_record("scidac-checksum", checksum) : "");
}

}  // namespace test
