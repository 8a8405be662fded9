// The header of a gauge configuration, in terms that are common to all formats.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "plugins/lattice/operation/layout.hpp"

namespace lattice {

inline constexpr int max_file_colors = 8;

enum class LinkForm : std::uint8_t { matrix, two_rows, quaternion };
enum class ByteOrder : std::uint8_t { big, little, from_checksum };

enum class LinkOrder : std::uint8_t {
  x_fastest,  // then y, z and t; the directions are x, y, z, t
  z_fastest,  // then y, x and t; the directions are t, x, y, z
  odd_sites   // as z_fastest, but only odd sites, each with its outgoing and incoming links
};

// Two XOR checksums of a sequence of words. Word i is rotated left by i mod 29 for the first, and
// by i mod 31 for the second.
using RotatedSums = std::array<std::uint32_t, 2>;

struct StoredValue {
  double value;
  double tolerance;
};

struct GaugeFile {
  std::string path;
  int colors = 3;
  Coordinates extents{};

  std::uint64_t data_offset = 0;
  std::uint64_t real_bytes = 8;
  std::uint64_t extra_site_bytes = 0;  // after each site's links
  LinkForm form = LinkForm::matrix;
  ByteOrder byte_order = ByteOrder::big;
  LinkOrder order = LinkOrder::x_fastest;
  bool is_n_inferred = false;  // the file does not state N, so it was inferred from the length

  std::optional<std::uint32_t> nersc_checksum;
  std::optional<RotatedSums> milc_checksum;    // over the data's 32-bit words
  std::optional<RotatedSums> scidac_checksum;  // over the CRC-32 of each site
  std::optional<StoredValue> plaquette;
  bool weights_open_boundaries = false;  // the stored plaquette is Observables::weighted_plaquette
  std::optional<StoredValue> link_trace;

  [[nodiscard]] bool has_checksum() const {
    return nersc_checksum || milc_checksum || scidac_checksum;
  }
  [[nodiscard]] std::uint64_t sites() const { return Layout{extents}.sites(); }
  [[nodiscard]] std::uint64_t link_bytes() const;
  [[nodiscard]] std::uint64_t site_bytes() const { return 4 * link_bytes() + extra_site_bytes; }
  [[nodiscard]] std::uint64_t data_bytes() const { return sites() * site_bytes(); }
};

// The shape given in the config, which is used for a LIME file that does not describe itself.
struct GivenShape {
  std::optional<Coordinates> extents;
  std::optional<int> colors;
};

// Recognises the format, reads the header and checks the file's length against it; the links are
// not read. Throws gh::BadInput.
GaugeFile open_gauge_file(const std::string& path, const GivenShape& given = {});

}  // namespace lattice
