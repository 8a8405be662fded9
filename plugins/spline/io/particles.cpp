#include "plugins/spline/io/particles.hpp"

#include <fmt/format.h>

#include <set>

namespace spline {
namespace {

constexpr double electron_masses_per_amu = 1822.888486;

// If a group has no size, its size is its number of entries in the set's ionid, or else the size of
// the whole set.
int size_of(const XmlFile& file, pugi::xml_node group, const std::map<std::string, int>& listed) {
  if (const std::optional<int> size = file.count(group, "size")) return *size;
  if (!listed.empty()) {
    const auto entry = listed.find(XmlFile::trimmed(group, "name"));
    return entry == listed.end() ? 0 : entry->second;
  }
  const std::optional<int> whole = file.count(group.parent(), "size");
  if (!whole || !group.previous_sibling("group").empty() || !group.next_sibling("group").empty()) {
    file.refuse(group, "it has no size");
  }
  return *whole;
}

std::vector<Point> read_positions(const XmlFile& file, pugi::xml_node owner, const FileCell& cell) {
  const pugi::xml_node element = XmlFile::named_child(owner, "attrib", "position");
  if (!element) file.refuse(owner, "the ions have no <attrib name=\"position\">");
  file.require_bohr(element);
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
  if (!cell.vectors) file.refuse(element, "reduced coordinates (condition=\"1\") need a lattice");
  for (Point& point : positions)
    point = point_of(combine(basis_of(*cell.vectors), vector_of(point)));
  return positions;
}

}  // namespace

pugi::xml_node particle_set(const XmlFile& file, const std::string& name) {
  for (const pugi::xml_node set : file.find("particleset")) {
    if (name == XmlFile::trimmed(set, "name")) return set;
  }
  return {};
}

// A spinor's spin coordinate plays no part in a Jastrow factor.
std::vector<Group> read_groups(const XmlFile& file, pugi::xml_node set) {
  std::map<std::string, int> listed;
  for (const std::string& name : XmlFile::words(XmlFile::named_child(set, "attrib", "ionid"))) {
    ++listed[name];
  }
  std::vector<Group> groups;
  std::set<std::string> names;
  for (const pugi::xml_node element : set.children("group")) {
    Group group{XmlFile::trimmed(element, "name"), size_of(file, element, listed)};
    if (!names.insert(group.name).second) file.refuse(element, "another group has this name");
    if (const pugi::xml_node charge = XmlFile::named_child(element, "parameter", "charge")) {
      group.charge = file.number(charge);
    }
    if (const pugi::xml_node mass = XmlFile::named_child(element, "parameter", "mass")) {
      const bool is_in_amu = XmlFile::lowered(mass, "unit") == "amu";
      group.mass = file.number(mass) * (is_in_amu ? electron_masses_per_amu : 1);
      if (group.mass <= 0) file.refuse(mass, "it must be above zero");
    }
    groups.push_back(group);
  }
  if (groups.size() == 1 && groups[0].name == "d") groups.push_back({"u"});
  if (groups.size() == 2 && groups[0].name == "d" && groups[1].name == "u") {
    std::swap(groups[0], groups[1]);
  }
  return groups;
}

std::map<std::string, std::vector<Point>> read_ions(const XmlFile& file, pugi::xml_node set,
                                                    const FileCell& cell) {
  std::map<std::string, std::vector<Point>> ions;
  const bool has_own_positions = !XmlFile::named_child(set, "attrib", "position").empty();
  for (const pugi::xml_node group : set.children("group")) {
    std::vector<Point>& species = ions[XmlFile::trimmed(group, "name")];
    if (has_own_positions) continue;
    for (const Point& point : read_positions(file, group, cell)) species.push_back(point);
  }
  if (!has_own_positions) return ions;

  const std::vector<Point> positions = read_positions(file, set, cell);
  const pugi::xml_node ionid = XmlFile::named_child(set, "attrib", "ionid");
  std::vector<std::string> names = XmlFile::words(ionid);
  if (!ionid && ions.size() == 1) names.assign(positions.size(), ions.begin()->first);
  if (names.size() != positions.size()) {
    file.refuse(ionid ? ionid : set, fmt::format("ionid gives {} species for {} positions",
                                                 names.size(), positions.size()));
  }
  for (std::size_t j = 0; j < names.size(); ++j) {
    if (!ions.contains(names[j]))
      file.refuse(ionid, fmt::format("\"{}\" is not a <group>", names[j]));
    ions[names[j]].push_back(positions[j]);
  }
  return ions;
}

}  // namespace spline
