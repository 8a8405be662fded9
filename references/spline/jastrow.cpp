#include "references/spline/jastrow.hpp"

#include <algorithm>
#include <cmath>

namespace references::spline {
namespace {

constexpr int first_species = 3;

// Of a component of u' d / r, in which the direction is blurred too.
double gradient_error(const Radial& u, double r, double blur) {
  return u.error[1] + blur * std::abs(u.value[1]) / r;
}

}  // namespace

Tally change(const Field& before, const Field& after) {
  Tally difference = before.value.times(-1);
  return difference += after.value;
}

Walker::Walker(const System& system, Body body, std::span<const Point> electrons)
    : body_{body}, images_{system.lattice}, positions_{electrons.begin(), electrons.end()} {
  const auto admit = [&](std::vector<Partner>& partners, const Point& position, int group) {
    partners.push_back({images_.located(position), group});
    furthest_ = std::max(furthest_, length(position));
  };
  for (const Point& x : electrons) admit(electrons_, x, std::ssize(electrons_) < system.up ? 0 : 1);
  for (const Functor& functor : system.pairs) splines_.emplace_back(functor);
  for (int s = 0; s < std::ssize(system.species) && body != Body::two; ++s) {
    splines_.emplace_back(system.species[s].functor);
    for (const Point& ion : system.species[s].ions) admit(ions_, ion, s);
  }
}

void Walker::move(int electron, const Point& to) {
  positions_[electron] = to;
  electrons_[electron].located = images_.located(to);
  furthest_ = std::max(furthest_, length(to));
}

template <class Visit>
void Walker::for_each_pair(int electron, const Point& at, const Visit& visit) const {
  const Point located = images_.located(at);
  const double scale = images_.scale(std::max(furthest_, length(at)));
  const auto pair_with = [&](const Partner& partner, int functor) {
    const double cutoff = splines_[functor].cutoff();
    const double blur = unit_round_off * (cutoff + scale);
    images_.within(cutoff + BSpline::doubt(blur), located, partner.located,
                   [&](const Point& d, double r) { visit(functor, d, r, blur); });
  };
  for (int j = 0; j < std::ssize(electrons_) && body_ != Body::one; ++j) {
    if (j != electron) pair_with(electrons_[j], electrons_[electron].group + electrons_[j].group);
  }
  for (const Partner& ion : ions_) pair_with(ion, first_species + ion.group);
}

// A kernel may add gradients in a rotated frame, so each component's terms have the size |u'|.
Field Walker::field(int electron, const Point& at) const {
  Field field;
  for_each_pair(electron, at, [&](int functor, const Point& d, double r, double blur) {
    const Radial radial = splines_[functor].at(r, blur);
    const auto [u, du, ddu] = radial.value;
    const double error = gradient_error(radial, r, blur);
    field.value.add(u, std::abs(u), radial.error[0]);
    for (int a = 0; a < 3; ++a) field.gradient[a].add(du * d[a] / r, std::abs(du), error);
    field.laplacian.add(ddu + 2 * du / r, std::abs(ddu) + 2 * std::abs(du) / r,
                        radial.error[2] + 2 * error / r);
  });
  return field;
}

// A walker's total may be added in float32 like this, or better: one particle's terms in a row;
// then every 32nd particle's sums; then a tree of 7 levels; then the functors' sums.
double Walker::chain(double most_partners) const {
  for (const Partner& ion : ions_) {
    double partners = 0;
    for (const Partner& electron : electrons_) {
      images_.within(splines_[first_species + ion.group].cutoff(), ion.located, electron.located,
                     [&](const Point&, double) { ++partners; });
    }
    most_partners = std::max(most_partners, partners);
  }
  const auto particles = static_cast<double>(std::max(electrons_.size(), ions_.size()));
  return most_partners + std::ceil(particles / 32) + 7 + static_cast<double>(splines_.size());
}

Bounded Walker::sum(std::span<const Tally> values) const {
  Tally total;
  double most_partners = 0;
  for (const Tally& value : values) {
    total += value;
    most_partners = std::max(most_partners, value.terms);
  }
  return total.times(weight()).bounded(chain(most_partners));
}

std::vector<std::vector<Derivatives>> Walker::derivatives(std::span<const Point> gradients) const {
  std::vector<std::vector<std::array<Tally, 2>>> tallies;
  tallies.reserve(splines_.size());
  for (const BSpline& spline : splines_) tallies.emplace_back(spline.coefficients());

  double most_partners = 0;
  for (int i = 0; i < std::ssize(positions_); ++i) {
    double partners = 0;
    for_each_pair(i, positions_[i], [&](int functor, const Point& d, double r, double blur) {
      const BSpline::Touched touched = splines_[functor].basis_at(r, blur);
      const double factor = (1 + dot(d, gradients[i])) / r;
      const double factor_size = 1 / r + length(gradients[i]);
      for (int a = 0; a < touched.count; ++a) {
        const Radial& radial = touched.basis[a];
        const auto [b, db, ddb] = radial.value;
        auto& [log_psi, kinetic] = tallies[functor][touched.first + a];
        log_psi.add(b, std::abs(b), radial.error[0]);
        kinetic.add(ddb / 2 + factor * db, std::abs(ddb) / 2 + factor_size * std::abs(db),
                    radial.error[2] / 2 + factor_size * gradient_error(radial, r, blur));
      }
      ++partners;
    });
    most_partners = std::max(most_partners, partners);
  }

  const double longest = chain(most_partners);
  std::vector<std::vector<Derivatives>> result;
  for (int f = body_ == Body::two ? 0 : first_species; f < std::ssize(tallies); ++f) {
    result.emplace_back();
    for (const auto& [log_psi, kinetic] : tallies[f]) {
      result.back().push_back(
          {log_psi.times(-weight()).bounded(longest), kinetic.bounded(longest)});
    }
  }
  return result;
}

}  // namespace references::spline
