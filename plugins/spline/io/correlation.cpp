#include "plugins/spline/io/correlation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "plugins/spline/common/cubics.hpp"

namespace spline {
namespace {

// Kato's cusp condition, for two particles of the same group or of different groups.
double pair_cusp(const Group& a, const Group& b) {
  const double reduced_mass = a.mass * b.mass / (a.mass + b.mass);
  return -2 * a.charge * b.charge * reduced_mass / (&a == &b ? 4 : 2);
}

}  // namespace

double Correlations::cutoff(pugi::xml_node correlation) const {
  std::optional<double> given = file_.number(correlation, "rcut");
  if (!given) given = file_.number(correlation, "cutoff");
  if (given && *given < 1e-3) file_.refuse(correlation, "rcut must be at least 0.001");
  if (!rule_) {
    if (!given) file_.refuse(correlation, "an open cell needs rcut");
    return *given;
  }
  if (!given) return rule_->by_default;
  if (*given > rule_->most + 1e-4) {
    file_.refuse(correlation, fmt::format("rcut {} exceeds the cell's Wigner-Seitz radius {:.6f}:"
                                          " lower it, or use a supercell",
                                          *given, rule_->most));
  }
  return std::min(*given, rule_->most);
}

// Without <coefficients>, the parameters are zeros.
Functor Correlations::functor(pugi::xml_node correlation, double default_cusp) const {
  const pugi::xml_node coefficients = correlation.child("coefficients");
  std::vector<double> parameters = file_.numbers(coefficients);
  const int size = file_.count(correlation, "size").value_or(std::ssize(parameters));
  if (coefficients && size != std::ssize(parameters)) {
    file_.refuse(correlation, fmt::format("its size is {}, but it has {} coefficients", size,
                                          parameters.size()));
  }
  if (size < 2 || size > max_parameters) {
    file_.refuse(correlation,
                 fmt::format("its size is {}, but must be from 2 to {}", size, max_parameters));
  }
  for (const pugi::xml_node other : correlation.children()) {
    if (coefficients || other.type() != pugi::node_element) continue;
    file_.refuse(other, "the parameters of a B-spline must be in <coefficients>");
  }
  parameters.resize(size);
  return {parameters, cutoff(correlation),
          file_.number(correlation, "cusp").value_or(default_cusp)};
}

// A side of the pair that is not named defaults to the first group. pairType names both sides, with
// one letter each.
std::array<int, 2> Correlations::groups_of(pugi::xml_node correlation,
                                           const std::vector<Group>& groups) const {
  const std::string letters = XmlFile::trimmed(correlation, "pairType");
  std::array<int, 2> sides{};
  for (int side = 0; side < 2; ++side) {
    const char* const attribute = side == 0 ? "speciesA" : "speciesB";
    const std::string name =
        letters.size() == 2 ? letters.substr(side, 1) : XmlFile::trimmed(correlation, attribute);
    if (name.empty()) continue;
    sides[side] = static_cast<int>(std::ranges::find(groups, name, &Group::name) - groups.begin());
    if (sides[side] < std::ssize(groups)) continue;
    file_.refuse(correlation,
                 fmt::format("{} \"{}\" is not a <group> of the electrons", attribute, name));
  }
  return sides;
}

std::array<Functor, 3> Correlations::pairs(pugi::xml_node jastrow,
                                           const std::vector<Group>& groups) const {
  if (groups.size() > 2) {
    file_.refuse(jastrow, fmt::format("it acts on {} groups of particles, but the kernels have two",
                                      groups.size()));
  }
  std::map<int, Functor> given;
  for (const pugi::xml_node element : jastrow.children("correlation")) {
    const auto [a, b] = groups_of(element, groups);
    const Functor found = functor(element, pair_cusp(groups[a], groups[b]));
    if (!given.emplace(a + b, found).second) {
      file_.refuse(element, "this pair of groups already has a <correlation>");
    }
    const bool is_zero = std::ranges::count(found.parameters, 0) == std::ssize(found.parameters);
    if (is_zero && rule_ && XmlFile::lowered(jastrow, "init") == "rpa") {
      file_.refuse(element,
                   "with init=\"rpa\", QMCPACK replaces these zeros by parameters that it "
                   "computes: use the *.opt.xml that it writes, or remove init");
    }
  }
  const int up = groups[0].size;
  const int down = groups.size() > 1 ? groups[1].size : 0;
  const std::array occurs{up > 1, up > 0 && down > 0, down > 1};
  std::array<Functor, 3> functors;
  for (int downs = 0; downs < 3; ++downs) {
    const auto serving = given.find(given.contains(downs) ? downs : 0);
    if (serving == given.end() && occurs[downs]) {
      file_.refuse(jastrow, fmt::format("it has no <correlation> for {0} and {0}", groups[0].name));
    }
    functors[downs] = serving == given.end() ? no_functor() : serving->second;
  }
  return functors;
}

}  // namespace spline
