#include "plugins/spline/system/qmcpack.hpp"

#include <fmt/format.h>

#include "gpuharness/error.hpp"
#include "plugins/spline/math/cubics.hpp"
#include "plugins/spline/system/particles.hpp"

namespace spline {
namespace {

class JastrowReader {
 public:
  JastrowReader(const std::string& path, Copies supercell)
      : file_{path}, cell_{read_cell(file_)}, supercell_{supercell} {
    if (cell_.is_periodic && cell_.lattice) {
      Lattice tiled = *cell_.lattice;
      for (int k = 0; k < 9; ++k) tiled[k / 3][k % 3] *= static_cast<double>(supercell[k / 3]);
      system_.lattice = tiled;
    } else if (supercell != Copies{1, 1, 1}) {
      throw gh::BadInput{path + ": an open cell cannot be tiled", "supercell"};
    }
  }

  System read(Body needed) {
    const std::vector<pugi::xml_node> wavefunctions = file_.find("wavefunction");
    if (wavefunctions.empty()) {
      file_.refuse({}, file_.find("include").empty()
                           ? "it has no <wavefunction>"
                           : "it has no <wavefunction>, and <include> is not followed");
    }
    if (wavefunctions.size() > 1) file_.refuse(wavefunctions[1], "a second one is not supported");
    const pugi::xml_node electrons = particle_set(file_, wavefunctions[0], "target", "e");
    const auto [up, down] = read_electron_counts(file_, electrons);
    require_room(electrons, up + down);
    system_.up = up * copies();
    system_.down = down * copies();

    const pugi::xml_node two = jastrow("two-body", needed == Body::two);
    const pugi::xml_node one = jastrow("one-body", needed == Body::one || !two);
    system_.pairs.fill({{0, 0}, 1e-4, 0});  // u = 0
    if (two) read_pairs(two);
    if (one) read_species(one);
    return system_;
  }

 private:
  [[nodiscard]] int copies() const {
    return static_cast<int>(supercell_[0] * supercell_[1] * supercell_[2]);
  }

  void require_room(pugi::xml_node set, std::int64_t particles) const {
    if (particles * copies() <= most_particles) return;
    file_.refuse(set, fmt::format("{} particles are more than the limit of {}",
                                  particles * copies(), most_particles));
  }

  [[nodiscard]] pugi::xml_node jastrow(const std::string& type, bool is_needed) const {
    pugi::xml_node found;
    for (const pugi::xml_node it : file_.find("jastrow")) {
      if (XmlFile::lowered(it, "type") != type) continue;
      if (XmlFile::lowered(it, "function") != "bspline") {
        file_.refuse(it, fmt::format("function \"{}\" is not supported, only Bspline",
                                     it.attribute("function").value()));
      }
      if (XmlFile::lowered(it, "spin") == "yes") file_.refuse(it, "spin=\"yes\" is not supported");
      if (found) file_.refuse(it, fmt::format("a second {} factor is not supported", type));
      if (!it.child("correlation")) file_.refuse(it, "it has no <correlation>");
      found = it;
    }
    if (!found && is_needed) file_.refuse({}, fmt::format("it has no {} <jastrow>", type));
    return found;
  }

  // The default is that of the file's own cell, for which the parameters were optimised.
  [[nodiscard]] double cutoff(pugi::xml_node correlation) const {
    std::optional<double> given = file_.number(correlation, "rcut");
    if (!given) given = file_.number(correlation, "cutoff");
    if (given && *given < 1e-3) file_.refuse(correlation, "rcut must be at least 0.001");
    if (!system_.lattice || !cell_.lattice) {
      if (!given) file_.refuse(correlation, "an open cell needs rcut");
      return *given;
    }
    if (!given) return wigner_seitz_radius(basis_of(*cell_.lattice));
    const double most = wigner_seitz_radius(basis_of(*system_.lattice));
    if (*given > most + 1e-4) {
      file_.refuse(correlation, fmt::format("rcut {} exceeds the cell's Wigner-Seitz radius {:.6f}:"
                                            " lower it, or use a supercell",
                                            *given, most));
    }
    return std::min(*given, most);
  }

  [[nodiscard]] Functor functor(pugi::xml_node correlation, double default_cusp) const {
    const pugi::xml_node coefficients = correlation.child("coefficients");
    if (!coefficients) file_.refuse(correlation, "it has no <coefficients>");
    const std::vector<double> parameters = file_.numbers(coefficients);
    const int size = file_.count(correlation, "size").value_or(std::ssize(parameters));
    if (size != std::ssize(parameters)) {
      file_.refuse(correlation, fmt::format("its size is {}, but it has {} coefficients", size,
                                            parameters.size()));
    }
    if (size < 2 || size > most_parameters) {
      file_.refuse(correlation,
                   fmt::format("its size is {}, but must be from 2 to {}", size, most_parameters));
    }
    return {parameters, cutoff(correlation),
            file_.number(correlation, "cusp").value_or(default_cusp)};
  }

  void read_pairs(pugi::xml_node element) {
    std::map<int, Functor> given;
    for (const pugi::xml_node it : element.children("correlation")) {
      int downs = 0;
      for (const char* side : {"speciesA", "speciesB"}) {
        const std::string spin = it.attribute(side).value();
        if (spin != "u" && spin != "d") file_.refuse(it, fmt::format("{} must be u or d", side));
        downs += spin == "d" ? 1 : 0;
      }
      if (!given.emplace(downs, functor(it, downs == 1 ? -0.5 : -0.25)).second) {
        file_.refuse(it, "this pair of spins already has a <correlation>");
      }
    }
    const std::array occurs{system_.up > 1, system_.up > 0 && system_.down > 0, system_.down > 1};
    for (int downs = 0; downs < 3; ++downs) {
      const auto serving = given.find(given.contains(downs) ? downs : 0);
      if (serving != given.end()) {
        system_.pairs[downs] = serving->second;
      } else if (occurs[downs]) {
        file_.refuse(element, "it has no <correlation> for the spins u and u");
      }
    }
  }

  // Ions whose species has no correlation contribute nothing.
  void read_species(pugi::xml_node element) {
    const pugi::xml_node set = particle_set(file_, element, "source", "");
    auto ions = read_ions(file_, set, cell_);
    std::int64_t count = 0;
    for (const pugi::xml_node it : element.children("correlation")) {
      const std::string name = it.attribute("elementType").value();
      const auto species = ions.extract(name);
      if (!species) {
        file_.refuse(it, fmt::format("elementType \"{}\" is repeated, or no ion species", name));
      }
      if (system_.species.size() == most_species) {
        file_.refuse(it, fmt::format("at most {} species are supported", most_species));
      }
      require_room(set, count += std::ssize(species.mapped()));
      system_.species.push_back({functor(it, 0), tiled(species.mapped())});
    }
  }

  [[nodiscard]] std::vector<Point> tiled(const std::vector<Point>& ions) const {
    const Basis edges = basis_of(cell_.lattice.value_or(Lattice{}));
    const auto [nx, ny, nz] = supercell_;
    std::vector<Point> all;
    for (int copy = 0; copy < copies(); ++copy) {
      const Vector3<std::int64_t> steps{copy / (ny * nz), copy / nz % ny, copy % nz};
      const Vec64 shift = combine(edges, steps.as<double>());
      for (const Point& ion : ions) all.push_back(point_of(vector_of(ion) + shift));
    }
    return all;
  }

  XmlFile file_;
  FileCell cell_;
  Copies supercell_;
  System system_;
};

}  // namespace

System read_qmcpack(const std::string& path, Copies supercell, Body needed) {
  for (const std::int64_t copies : supercell) {
    if (copies >= 1 && copies <= 100) continue;
    throw gh::BadInput{"each extent of supercell must be from 1 to 100", "supercell"};
  }
  return JastrowReader{path, supercell}.read(needed);
}

}  // namespace spline
