// A synthetic crystal of any size, with the density and the cutoffs of NiO.
#pragma once

#include "plugins/spline/common/cell.hpp"

namespace spline {

// `skewed` is the same lattice as `general`, in a basis that is far from reduced.
enum class CellKind : unsigned char { general, orthorhombic, skewed, open };

struct Crystal {
  int electrons = 192;
  int up = 96;
  CellKind cell = CellKind::general;
  int species = 2;
  int parameters = 10;

  [[nodiscard]] System system() const;
};

}  // namespace spline
