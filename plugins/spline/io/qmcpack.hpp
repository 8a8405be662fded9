// Reads the cell, the particles and the B-spline Jastrow factors of a QMCPACK input file.
#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "plugins/spline/common/cell.hpp"

namespace spline {

using Copies = std::array<std::int64_t, 3>;

inline constexpr int max_particles = 1 << 20;

struct NotedSystem : System {
  std::vector<std::string> notes;  // a sentence for each part of the file that was left out
};

// `supercell` repeats the cell along each lattice vector. An unsupported factor is an error if it
// is `needed`, and is otherwise left out. `particles` names another file from which to take the
// cell and the particle sets.
NotedSystem read_qmcpack(const std::string& path, Copies supercell, std::optional<Body> needed,
                         const std::string& particles = {});

}  // namespace spline
