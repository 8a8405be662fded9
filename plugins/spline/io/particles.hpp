// The particle sets of a QMCPACK input file.
#pragma once

#include <map>

#include "plugins/spline/io/file_cell.hpp"

namespace spline {

// The first particle set of that name, or an empty node.
pugi::xml_node particle_set(const XmlFile& file, const std::string& name);

// Moving particles of one kind: usually the electrons of one spin.
struct Group {
  std::string name;
  int size = 0;
  double charge = -1;
  double mass = 1;
};

// The groups are in the file's order, except that u comes before d. If there is only d, an empty u
// is added.
std::vector<Group> read_groups(const XmlFile& file, pugi::xml_node set);

// Cartesian positions, by the name of the species.
std::map<std::string, std::vector<Point>> read_ions(const XmlFile& file, pugi::xml_node set,
                                                    const FileCell& cell);

}  // namespace spline
