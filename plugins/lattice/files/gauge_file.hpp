// What the header of a gauge configuration says, in terms common to all three formats.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "plugins/lattice/layout.hpp"

namespace lattice {

inline constexpr int most_file_colors = 8;

enum class LinkForm : std::uint8_t { matrix, two_rows, quaternion };
enum class ByteOrder : std::uint8_t { big, little, as_checksum_says };

struct StoredFigure {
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
  // HiRep: z runs fastest, and t is the first direction. Otherwise x runs fastest, and is first.
  bool is_in_hirep_order = false;

  std::optional<std::uint32_t> nersc_checksum;
  std::optional<std::array<std::uint32_t, 2>> scidac_checksum;
  std::optional<StoredFigure> plaquette;
  std::optional<StoredFigure> link_trace;

  [[nodiscard]] std::uint64_t sites() const { return Layout{extents}.sites(); }
  [[nodiscard]] std::uint64_t link_bytes() const;
  [[nodiscard]] std::uint64_t site_bytes() const { return 4 * link_bytes() + extra_site_bytes; }
  [[nodiscard]] std::uint64_t data_bytes() const { return sites() * site_bytes(); }
};

// Recognises the format, reads the header and checks the file's length against it; the links are
// not read. `extents` serves an ILDG file that does not state its own. Throws gh::BadInput.
GaugeFile open_gauge_file(const std::string& path, const std::optional<Coordinates>& extents);

}  // namespace lattice
