// Reads the cell, the particles and the B-spline Jastrow factors of a QMCPACK input file.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "plugins/spline/math/cell.hpp"

namespace spline {

using Copies = std::array<std::int64_t, 3>;

inline constexpr int most_particles = 1 << 20;

// Repeats the cell along each lattice vector. `needed` says which factor the file must have.
System read_qmcpack(const std::string& path, Copies supercell, Body needed);

}  // namespace spline
