#include "plugins/spline/system/particles.hpp"

#include <fmt/format.h>

namespace spline {
namespace {

pugi::xml_node named_child(pugi::xml_node parent, const char* tag, const char* value) {
  return parent.find_child_by_attribute(tag, "name", value);
}

void require_bohr(const XmlFile& file, pugi::xml_node element) {
  const std::string units = XmlFile::lowered(element, "units");
  if (units.empty() || units == "bohr") return;
  file.refuse(element, fmt::format("units \"{}\" are not supported: give lengths in bohr", units));
}

Lattice read_lattice(const XmlFile& file, pugi::xml_node element, pugi::xml_node scale) {
  require_bohr(file, element);
  const std::vector<double> entries = file.numbers(element);
  if (entries.size() != 9) {
    file.refuse(element, fmt::format("it has {} numbers, but needs 9", entries.size()));
  }
  const std::vector<double> factor = scale ? file.numbers(scale) : std::vector{1.0};
  if (factor.size() != 1) file.refuse(scale, "it needs one number");
  Lattice lattice{};
  for (int k = 0; k < 9; ++k) lattice[k / 3][k % 3] = factor[0] * entries[k];
  if (!spans_a_cell(basis_of(lattice))) file.refuse(element, "its vectors do not span a cell");
  return lattice;
}

std::vector<Point> read_positions(const XmlFile& file, pugi::xml_node owner, const FileCell& cell) {
  const pugi::xml_node element = named_child(owner, "attrib", "position");
  if (!element) file.refuse(owner, "the ions have no <attrib name=\"position\">");
  require_bohr(file, element);
  const std::vector<double> xyz = file.numbers(element);
  if (xyz.size() % 3 != 0) {
    file.refuse(element, fmt::format("its {} numbers are not whole triples", xyz.size()));
  }
  std::vector<Point> positions;
  for (std::size_t k = 0; k < xyz.size(); k += 3) {
    positions.push_back({xyz[k], xyz[k + 1], xyz[k + 2]});
  }
  const int size = file.count(owner, "size").value_or(std::ssize(positions));
  if (size != std::ssize(positions)) {
    file.refuse(owner,
                fmt::format("its size is {}, but it has {} positions", size, xyz.size() / 3));
  }
  if (file.count(element, "condition") != 1) return positions;
  if (!cell.lattice) file.refuse(element, "reduced coordinates (condition=\"1\") need a lattice");
  for (Point& it : positions) it = point_of(combine(basis_of(*cell.lattice), vector_of(it)));
  return positions;
}

}  // namespace

FileCell read_cell(const XmlFile& file) {
  const std::vector<pugi::xml_node> cells = file.find("simulationcell");
  if (cells.empty()) return {};
  if (cells.size() > 1) file.refuse(cells[1], "a second cell is not supported");
  const auto parameter = [&](const char* name) { return named_child(cells[0], "parameter", name); };
  if (const pugi::xml_node rs = parameter("rs")) {
    file.refuse(rs, "a cell by rs is not supported: give a lattice");
  }

  FileCell cell;
  if (const pugi::xml_node lattice = parameter("lattice")) {
    cell = {read_lattice(file, lattice, parameter("scale")), true};
  }
  if (const pugi::xml_node bconds = parameter("bconds")) {
    const std::string kinds = fmt::format("{}", fmt::join(XmlFile::words(bconds), " "));
    cell.is_periodic = kinds == "p p p" || kinds == "P P P";
    if (!cell.is_periodic && kinds != "n n n" && kinds != "N N N") {
      file.refuse(bconds, fmt::format(R"("{}" is not supported: use "p p p" or "n n n")", kinds));
    }
    if (cell.is_periodic && !cell.lattice) file.refuse(bconds, "a periodic cell needs a lattice");
  }
  return cell;
}

pugi::xml_node particle_set(const XmlFile& file, pugi::xml_node user, const char* attribute,
                            const char* fallback) {
  const std::string name = user.attribute(attribute).as_string(fallback);
  for (const pugi::xml_node set : file.find("particleset")) {
    if (name == set.attribute("name").value()) return set;
  }
  file.refuse(user, fmt::format("its {} \"{}\" is no <particleset> of this file{}", attribute, name,
                                file.find("include").empty() ? "" : "; <include> is not followed"));
}

std::array<int, 2> read_electron_counts(const XmlFile& file, pugi::xml_node set) {
  if (XmlFile::lowered(set, "spinor") == "yes") file.refuse(set, "spinors are not supported");
  std::array<int, 2> counts{};
  for (const pugi::xml_node group : set.children("group")) {
    const std::string name = group.attribute("name").value();
    if (name != "u" && name != "d") file.refuse(group, "an electron group must be named u or d");
    const std::optional<int> size = file.count(group, "size");
    if (!size) file.refuse(group, "it has no size");
    counts[name == "u" ? 0 : 1] += *size;
  }
  if (counts[0] + counts[1] == 0) file.refuse(set, "it has no electrons");
  return counts;
}

std::map<std::string, std::vector<Point>> read_ions(const XmlFile& file, pugi::xml_node set,
                                                    const FileCell& cell) {
  std::map<std::string, std::vector<Point>> ions;
  const bool has_own_positions = !named_child(set, "attrib", "position").empty();
  for (const pugi::xml_node group : set.children("group")) {
    std::vector<Point>& species = ions[group.attribute("name").value()];
    if (has_own_positions) continue;
    for (const Point& it : read_positions(file, group, cell)) species.push_back(it);
  }
  if (!has_own_positions) return ions;

  const std::vector<Point> positions = read_positions(file, set, cell);
  const pugi::xml_node ionid = named_child(set, "attrib", "ionid");
  std::vector<std::string> names = XmlFile::words(ionid);
  if (!ionid && ions.size() == 1) names.assign(positions.size(), ions.begin()->first);
  if (names.size() != positions.size()) {
    file.refuse(ionid ? ionid : set, fmt::format("ionid gives {} species for {} positions",
                                                 names.size(), positions.size()));
  }
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (!ions.contains(names[j])) file.refuse(ionid, fmt::format("\"{}\" is no <group>", names[j]));
    ions[names[j]].push_back(positions[j]);
  }
  return ions;
}

}  // namespace spline
