#include "tests/plugins/lattice/gauge_files.hpp"

#include <fmt/format.h>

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

constexpr Coordinates flux_extents{3, 4, 5, 6};
constexpr std::int64_t flux_sites = 360;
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
Matrix flux_link(int colors, const Coordinates& site, int direction) {
  Matrix u = rotation(colors, site);
  if (direction == 0) {
    u.col(0) *= std::polar(1.0, flux_angle * static_cast<double>(site[1]));
    u.col(1) *= std::polar(1.0, -flux_angle * static_cast<double>(site[1]));
  }
  Coordinates next = site;
  next[direction] = (next[direction] + 1) % flux_extents[direction];
  return u.lazyProduct(rotation(colors, next).adjoint());
}

// `axes` runs from the fastest to the slowest.
Coordinates site_numbered(std::int64_t number, const std::array<int, 4>& axes) {
  Coordinates site{};
  for (const int axis : axes) {
    site[axis] = number % flux_extents[axis];
    number /= flux_extents[axis];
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

// In the order of NERSC and ILDG.
std::string stored_site(std::int64_t number, int rows, int bits, bool big_endian = true) {
  std::string bytes;
  for (int direction = 0; direction < 4; ++direction) {
    const Matrix u = flux_link(3, site_numbered(number, {0, 1, 2, 3}), direction);
    bytes += stored_rows(u, rows, bits, big_endian);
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

}  // namespace

// One plane in six has the trace 2 cos a + N - 2.
double flux_plaquette(int colors) { return 1 - (2 - 2 * std::cos(flux_angle)) / (6 * colors); }

std::string nersc_file(const NerscStyle& style) {
  std::string data;
  for (std::int64_t site = 0; site < flux_sites; ++site) {
    data += stored_site(site, style.two_rows ? 2 : 3, style.bits, style.big_endian);
  }
  std::uint32_t checksum = 0;
  for (std::size_t at = 0; at < data.size(); ++at) {
    const std::size_t place = style.big_endian ? 3 - at % 4 : at % 4;
    checksum += std::uint32_t{static_cast<unsigned char>(data[at])} << 8 * place;
  }
  const char* order = style.big_endian ? "BIG" : "LITTLE";
  return fmt::format(
             "BEGIN_HEADER{0}DATATYPE = 4D_SU3_GAUGE{1}{0}DIMENSION_1 = 3{0}DIMENSION_2=4{0}"
             "DIMENSION_3  =  5 {0}DIMENSION_4 = 6{0}CHECKSUM = {2:x}{0}PLAQUETTE = {3:.10f}{0}"
             "FLOATING_POINT = IEEE{4}{5}{0}END_HEADER{0}",
             style.newline, style.two_rows ? "" : "_3x3", checksum, flux_plaquette(3), style.bits,
             style.names_byte_order ? order : "") +
         data;
}

std::string hirep_file(int colors, bool quaternions, bool four_fermion) {
  std::string bytes;
  for (const std::int32_t field : {colors, 6, 3, 4, 5}) bytes += stored(field);
  bytes += stored(flux_plaquette(colors));
  for (std::int64_t site = 0; site < flux_sites; ++site) {
    for (const int direction : {3, 0, 1, 2}) {
      const Matrix u = flux_link(colors, site_numbered(site, {2, 1, 0, 3}), direction);
      if (quaternions) {
        for (const double q : {u(0, 0).real(), u(0, 1).imag(), -u(0, 1).real(), u(0, 0).imag()}) {
          bytes += stored(q);
        }
      } else {
        bytes += stored_rows(u, colors, 64);
      }
    }
    if (four_fermion) bytes += stored(0.25) + stored(0.5);
  }
  return bytes;
}

std::string ildg_file(int bits, bool with_format, bool with_checksum) {
  std::string data;
  std::uint32_t suma = 0;
  std::uint32_t sumb = 0;
  for (int site = 0; site < flux_sites; ++site) {
    const std::string links = stored_site(site, 3, bits);
    boost::crc_32_type crc;
    crc.process_bytes(links.data(), links.size());
    suma ^= std::rotl(std::uint32_t{crc.checksum()}, site % 29);
    sumb ^= std::rotl(std::uint32_t{crc.checksum()}, site % 31);
    data += links;
  }
  const std::string format = fmt::format(
      R"(<?xml version="1.0"?><ildgFormat xmlns="http://www.lqcd.org/ildg"><field>su3gauge</field>)"
      "<precision>{}</precision><lx>3</lx><ly> 4 </ly><lz>5</lz><lt>6</lt></ildgFormat>",
      bits);
  const std::string checksum = fmt::format(
      "<scidacChecksum><suma>{:x}</suma><sumb>{:x}</sumb></scidacChecksum>{}", suma, sumb, '\0');
  return lime_record("xlf-info", "notes") +
         (with_format ? lime_record("ildg-format", format) : "") +
         lime_record("ildg-binary-data", data) +
         (with_checksum ? lime_record("scidac-checksum", checksum) : "");
}

}  // namespace test
