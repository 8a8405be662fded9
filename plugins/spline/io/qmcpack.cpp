#include "plugins/spline/io/qmcpack.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gpuharness/error.hpp"
#include "plugins/spline/common/cubics.hpp"
#include "plugins/spline/io/correlation.hpp"

namespace spline {
namespace {

// QMCPACK looks for these words in the type, so One-Body and OneBody are the same.
std::optional<Body> body_of(pugi::xml_node jastrow) {
  const std::string type = XmlFile::lowered(jastrow, "type");
  if (type.starts_with("one")) return Body::one;
  if (type.starts_with("two") || type.empty()) return Body::two;
  return std::nullopt;
}

// Returns why the kernels do not support this factor, or an empty string if they do.
std::string unsupported_reason(pugi::xml_node jastrow) {
  if (!body_of(jastrow)) {
    return fmt::format("type \"{}\" is not supported, only One-Body and Two-Body",
                       XmlFile::trimmed(jastrow, "type"));
  }
  if (XmlFile::lowered(jastrow, "function") == "bspline") return {};
  return fmt::format("function \"{}\" is not supported, only Bspline",
                     XmlFile::trimmed(jastrow, "function"));
}

class WavefunctionReader {
 public:
  WavefunctionReader(const XmlFile& file, const XmlFile& particles, Copies supercell)
      : file_{file}, particles_{particles}, cell_{read_cell(particles)}, supercell_{supercell} {
    for (int k = cell_.periodic; k < 3; ++k) {
      if (supercell[k] == 1) continue;
      throw gh::BadInput{fmt::format("{}: the cell is open along vector {}, so it cannot be tiled "
                                     "that way",
                                     particles.describe({}), k + 1),
                         "supercell"};
    }
    if (const std::optional<Lattice> own = cell_.lattice()) {
      Lattice tiled = *own;
      for (int k = 0; k < 9; ++k) tiled[k / 3][k % 3] *= static_cast<double>(supercell[k / 3]);
      system_.lattice = tiled;
      rule_ = {wigner_seitz_radius(basis_of(*own)), wigner_seitz_radius(basis_of(tiled))};
    }
  }

  NotedSystem read(std::optional<Body> needed) {
    const pugi::xml_node wavefunction = first_wavefunction();
    read_electrons(named_set(wavefunction, "target", "e"));
    system_.pairs.fill(no_functor());

    std::map<std::optional<Body>, std::vector<pugi::xml_node>> factors;
    for (const pugi::xml_node element : file_.find("jastrow", wavefunction)) {
      factors[body_of(element)].push_back(element);
    }
    for (const Body body : {Body::two, Body::one}) {
      if (needed == body && factors[body].empty()) {
        file_.refuse(wavefunction,
                     fmt::format("it has no {}-body <jastrow>", body == Body::two ? "two" : "one"));
      }
      read_factors(factors[body], needed == body || needed == Body::both);
    }
    if (needed == Body::both && !has_pairs_ && system_.species.empty()) {
      file_.refuse(wavefunction, "it has no one-body or two-body <jastrow>");
    }
    read_factors(factors[std::nullopt], false);
    return system_;
  }

 private:
  [[nodiscard]] int copies() const {
    return static_cast<int>(supercell_[0] * supercell_[1] * supercell_[2]);
  }

  void require_particle_limit(pugi::xml_node set, std::int64_t particles) const {
    if (particles <= max_particles / copies()) return;
    particles_.refuse(set, fmt::format("{} particles are more than the limit of {}",
                                       particles * copies(), max_particles));
  }

  pugi::xml_node first_wavefunction() {
    const std::vector<pugi::xml_node> all = file_.find("wavefunction");
    if (all.empty()) file_.refuse({}, "it has no <wavefunction>");
    if (all.size() > 1) {
      system_.notes.push_back(fmt::format("Only the first of {} wavefunctions is used: {}.",
                                          all.size(), file_.describe(all[0])));
    }
    for (const pugi::xml_node element : file_.find("override_variational_parameters", all[0])) {
      file_.refuse(element,
                   fmt::format("QMCPACK takes the coefficients from {}, which is not read here. "
                               "Copy its parameter_values into <coefficients>, and delete this "
                               "element. A *.opt.xml that QMCPACK wrote has them already",
                               XmlFile::trimmed(element, "href")));
    }
    return all[0];
  }

  // The particle set that an attribute of `user` names.
  [[nodiscard]] pugi::xml_node named_set(pugi::xml_node user, const char* attribute,
                                         const char* fallback) const {
    const std::string name =
        user.attribute(attribute).empty() ? fallback : XmlFile::trimmed(user, attribute);
    if (const pugi::xml_node set = particle_set(particles_, name)) return set;
    file_.refuse(user, fmt::format("its {} \"{}\" is not a <particleset> of {}{}", attribute, name,
                                   particles_.describe({}),
                                   &particles_ == &file_
                                       ? ". If another input holds it, give that as particles"
                                       : ""));
  }

  // A one-body factor treats all groups alike, so more than two groups are allowed here.
  void read_electrons(pugi::xml_node set) {
    groups_ = read_groups(particles_, set);
    std::int64_t count = 0;
    for (const Group& group : groups_) count += group.size;
    if (count == 0) particles_.refuse(set, "it has no electrons");
    require_particle_limit(set, count);
    for (Group& group : groups_) group.size *= copies();
    system_.up = groups_[0].size;
    system_.down = static_cast<int>(count) * copies() - system_.up;
  }

  // Reads the factors of one type. If the operation needs that type, at least one must be a
  // B-spline, and every B-spline must be valid.
  void read_factors(const std::vector<pugi::xml_node>& factors, bool is_needed) {
    constexpr std::size_t max_factors = 64;
    if (factors.size() > max_factors) {
      file_.refuse(factors[max_factors], fmt::format("at most {} are supported", max_factors));
    }
    const auto is_spline = [](pugi::xml_node element) {
      return unsupported_reason(element).empty();
    };
    const bool has_spline = std::ranges::any_of(factors, is_spline);
    for (const pugi::xml_node factor : factors) {
      try {
        read_factor(factor);
      } catch (const gh::BadInput& error) {
        if (is_needed && (is_spline(factor) || !has_spline)) throw;
        system_.notes.push_back(fmt::format("A factor is left out: {}.", error.what()));
      }
    }
  }

  void read_factor(pugi::xml_node factor) {
    if (const std::string why = unsupported_reason(factor); !why.empty()) file_.refuse(factor, why);
    if (!factor.child("correlation")) file_.refuse(factor, "it has no <correlation>");
    if (body_of(factor) == Body::one) {
      read_species(factor);
      return;
    }
    if (has_pairs_) file_.refuse(factor, "a second two-body B-spline factor is not supported");
    system_.pairs = Correlations{file_, rule_}.pairs(factor, groups_);
    has_pairs_ = true;
  }

  // Ions whose species has no correlation contribute nothing. A species that two factors name is
  // added twice, once with each functor.
  void read_species(pugi::xml_node factor) {
    const pugi::xml_node set = named_set(factor, "source", "");
    auto ions = read_ions(particles_, set, cell_);
    std::vector<Species> all = system_.species;
    std::int64_t count = 0;
    for (const Species& earlier : all) count += std::ssize(earlier.ions) / copies();
    for (const pugi::xml_node element : factor.children("correlation")) {
      if (!element.attribute("speciesB").empty()) {
        file_.refuse(element, "a one-body functor for one spin (speciesB) is not supported");
      }
      const std::string name = XmlFile::trimmed(
          element, element.attribute("speciesA").empty() ? "elementType" : "speciesA");
      const auto species = ions.extract(name);
      if (!species) {
        file_.refuse(element,
                     fmt::format("elementType \"{}\" is repeated, or is not an ion species", name));
      }
      if (all.size() == max_species) {
        file_.refuse(element, fmt::format("at most {} species are supported", max_species));
      }
      require_particle_limit(set, count += std::ssize(species.mapped()));
      all.push_back({Correlations{file_, rule_}.functor(element, 0), tiled(species.mapped())});
    }
    system_.species = std::move(all);
  }

  [[nodiscard]] std::vector<Point> tiled(const std::vector<Point>& ions) const {
    const Basis edges = basis_of(cell_.vectors.value_or(Lattice{}));
    const auto [nx, ny, nz] = supercell_;
    std::vector<Point> all;
    for (int copy = 0; copy < copies(); ++copy) {
      const Vector3<std::int64_t> steps{copy / (ny * nz), copy / nz % ny, copy % nz};
      const Vec64 shift = combine(edges, steps.as<double>());
      for (const Point& ion : ions) all.push_back(point_of(vector_of(ion) + shift));
    }
    return all;
  }

  const XmlFile& file_;
  const XmlFile& particles_;
  FileCell cell_;
  Copies supercell_;
  std::optional<CutoffRule> rule_;
  std::vector<Group> groups_;
  bool has_pairs_ = false;
  NotedSystem system_;
};

}  // namespace

NotedSystem read_qmcpack(const std::string& path, Copies supercell, std::optional<Body> needed,
                         const std::string& particles) {
  for (const std::int64_t copies : supercell) {
    if (copies >= 1 && copies <= 100) continue;
    throw gh::BadInput{"each extent of supercell must be from 1 to 100", "supercell"};
  }
  const XmlFile file{path, "system"};
  if (particles.empty()) return WavefunctionReader{file, file, supercell}.read(needed);
  return WavefunctionReader{file, XmlFile{particles, "particles"}, supercell}.read(needed);
}

}  // namespace spline
