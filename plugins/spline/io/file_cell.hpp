// The simulation cell of a QMCPACK input file.
#pragma once

#include "plugins/spline/common/cell.hpp"
#include "plugins/spline/io/xml_file.hpp"

namespace spline {

struct FileCell {
  std::optional<Lattice> vectors;  // reduced coordinates use all three, periodic or not
  int periodic = 0;                // the number of periodic vectors, counted from the first

  // The lattice as System stores it, with zeros for the open directions.
  [[nodiscard]] std::optional<Lattice> lattice() const;

  bool operator==(const FileCell&) const = default;
};

FileCell read_cell(const XmlFile& file);

}  // namespace spline
