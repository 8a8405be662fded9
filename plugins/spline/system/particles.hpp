// The cell and the particle sets of a QMCPACK input file.
#pragma once

#include <map>

#include "plugins/spline/math/cell.hpp"
#include "plugins/spline/system/xml_file.hpp"

namespace spline {

// An open cell may still have a lattice for its reduced coordinates.
struct FileCell {
  std::optional<Lattice> lattice;
  bool is_periodic = false;
};

FileCell read_cell(const XmlFile& file);

// The particle set that an attribute of `user` names.
pugi::xml_node particle_set(const XmlFile& file, pugi::xml_node user, const char* attribute,
                            const char* fallback);

// Up, down.
std::array<int, 2> read_electron_counts(const XmlFile& file, pugi::xml_node set);

// Cartesian positions, by the name of the species.
std::map<std::string, std::vector<Point>> read_ions(const XmlFile& file, pugi::xml_node set,
                                                    const FileCell& cell);

}  // namespace spline
