#include "plugins/spline/operation/system_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpuharness/error.hpp"
#include "plugins/spline/common/cubics.hpp"
#include "plugins/spline/operation/crystal.hpp"

namespace spline {
namespace {

void refuse_if_given(gh::Problem& p, std::initializer_list<const char*> names, const char* why) {
  for (const char* name : names) {
    if (p.given(name)) throw gh::BadInput{fmt::format("{} {}", name, why), name};
  }
}

}  // namespace

void round_ions_into_cell(System& system) {
  for (Species& species : system.species) {
    for (Point& ion : species.ions) {
      Vec64 at = vector_of(ion);
      if (system.lattice) at = in_cell(basis_of(*system.lattice), at);
      ion = {static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)};
    }
  }
}

NotedSystem chosen_system(gh::Problem& p, std::optional<Body> needed) {
  const std::string path =
      p.path("system", "a QMCPACK input file; without it, a synthetic crystal");
  const std::string particles =
      p.path("particles", "the input that holds the cell and the particles, if system does not");
  const Copies supercell = p.extents<3>("supercell", {1, 1, 1}, "copies of the file's cell");
  const auto electrons = static_cast<int>(p.integer(
      "electrons", 0, "electrons in a walker; 0 is the file's number, or 192", {0, max_particles}));
  const auto up = static_cast<int>(
      p.integer("up", -1, "spin-up electrons; -1 is half of them", {-1, max_particles}));
  Crystal crystal{
      .electrons = electrons > 0 ? electrons : 192,
      .cell = p.choice<CellKind>("cell", {"general", "orthorhombic", "skewed", "open"}),
      .species =
          static_cast<int>(p.integer("species", 2, "the number of ion species", {1, max_species})),
      .parameters = static_cast<int>(p.integer(
          "parameters", 10, "the number of parameters of each functor", {2, max_parameters}))};

  NotedSystem system;
  if (path.empty()) {
    refuse_if_given(p, {"supercell"}, "tiles the file that system names; set electrons instead");
    refuse_if_given(p, {"particles"}, "needs system, the file that holds the wavefunction");
    if (up > crystal.electrons) {
      throw gh::BadInput{fmt::format("up exceeds the {} electrons", crystal.electrons), "up"};
    }
    crystal.up = up >= 0 ? up : (crystal.electrons + 1) / 2;
    system = {crystal.system(), {}};
  } else {
    refuse_if_given(p, {"up", "cell", "species", "parameters"},
                    "describes the synthetic crystal, so it cannot go with system");
    system = read_qmcpack(path, supercell, needed, particles);
    if (electrons != 0 && electrons != system.up + system.down) {
      throw gh::BadInput{fmt::format("{} gives {} electrons, not {}: leave electrons out, or "
                                     "change supercell",
                                     path, system.up + system.down, electrons),
                         "electrons"};
    }
  }
  round_ions_into_cell(system);
  return system;
}

}  // namespace spline
