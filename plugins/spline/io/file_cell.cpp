#include "plugins/spline/io/file_cell.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <numbers>

namespace spline {
namespace {

pugi::xml_node parameter(pugi::xml_node cell, const char* name) {
  return XmlFile::named_child(cell, "parameter", name);
}

Lattice read_lattice(const XmlFile& file, pugi::xml_node element, pugi::xml_node scale) {
  file.require_bohr(element);
  const std::vector<double> entries = file.numbers(element);
  if (entries.size() != 9) {
    file.refuse(element, fmt::format("it has {} numbers, but needs 9", entries.size()));
  }
  const double factor = scale ? file.number(scale) : 1;
  Lattice lattice{};
  for (int k = 0; k < 9; ++k) lattice[k / 3][k % 3] = factor * entries[k];
  return lattice;
}

constexpr int last_shell = 30;

// Counts the wave vectors of a cubic cell up to a shell. A shell is all the vectors of one length.
int states_up_to(int shell) {
  constexpr int most = 6;  // the last shell's vectors are shorter than this
  std::map<int, int> by_square;
  for (int i = -most; i <= most; ++i) {
    for (int j = -most; j <= most; ++j) {
      for (int k = -most; k <= most; ++k) ++by_square[i * i + j * j + k * k];
    }
  }
  int states = 0;
  for (auto next = by_square.begin(); shell >= 0; --shell, ++next) states += next->second;
  return states;
}

// A cube that gives each particle the volume of a sphere of radius rs.
Lattice electron_gas(const XmlFile& file, pugi::xml_node rs, pugi::xml_node nparticles) {
  double particles = nparticles ? file.number(nparticles) : file.count(rs, "condition").value_or(0);
  if (const int shell = file.count(rs, "shell").value_or(0); shell > 0) {
    if (shell > last_shell) file.refuse(rs, fmt::format("shell may be at most {}", last_shell));
    particles = states_up_to(shell) * (file.count(rs, "polarized").value_or(0) == 0 ? 2 : 1);
  }
  if (particles < 1) file.refuse(rs, "it needs the number of particles, as condition=\"N\"");
  if (file.number(rs) <= 0) file.refuse(rs, "it must be above zero");
  const double side = file.number(rs) * std::cbrt(4 * std::numbers::pi * particles / 3);
  return {{{side, 0, 0}, {0, side, 0}, {0, 0, side}}};
}

int periodic_directions(const XmlFile& file, pugi::xml_node bconds) {
  const std::vector<std::string> words = XmlFile::words(bconds);
  std::string letters = fmt::format("{}", fmt::join(words, ""));
  for (char& c : letters) c = std::tolower(c, std::locale::classic());
  constexpr std::array<std::string_view, 4> kinds{"nnn", "pnn", "ppn", "ppp"};
  const auto kind = std::ranges::find(kinds, letters) - kinds.begin();
  if (kind == std::ssize(kinds)) {
    file.refuse(bconds, fmt::format(R"("{}" must be "p p p", "p p n", "p n n" or "n n n")",
                                    fmt::join(words, " ")));
  }
  return static_cast<int>(kind);
}

FileCell read_one(const XmlFile& file, pugi::xml_node element) {
  FileCell cell;
  const pugi::xml_node rs = parameter(element, "rs");
  if (const pugi::xml_node size = rs ? rs : parameter(element, "lattice")) {
    const Lattice vectors = rs ? electron_gas(file, rs, parameter(element, "nparticles"))
                               : read_lattice(file, size, parameter(element, "scale"));
    if (!spans_a_cell(basis_of(vectors))) file.refuse(size, "its vectors do not span a cell");
    cell = {vectors, 3};
  }
  if (const pugi::xml_node bconds = parameter(element, "bconds")) {
    cell.periodic = periodic_directions(file, bconds);
    if (cell.periodic > 0 && !cell.vectors) file.refuse(bconds, "a periodic cell needs a lattice");
  }
  return cell;
}

}  // namespace

std::optional<Lattice> FileCell::lattice() const {
  if (periodic == 0 || !vectors) return std::nullopt;
  Lattice rows{};
  std::copy_n(vectors->begin(), periodic, rows.begin());
  return rows;
}

// An input and a file that it includes may both state the cell.
FileCell read_cell(const XmlFile& file) {
  const std::vector<pugi::xml_node> elements = file.find("simulationcell");
  if (elements.empty()) return {};
  const FileCell cell = read_one(file, elements[0]);
  for (const pugi::xml_node other : elements) {
    if (read_one(file, other) == cell) continue;
    file.refuse(other, fmt::format("it differs from {}: keep one", file.describe(elements[0])));
  }
  return cell;
}

}  // namespace spline
