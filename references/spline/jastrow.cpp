#include "references/spline/jastrow.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace references::spline {
namespace {

constexpr int first_species = 3;

Term derivative(const Radial& u, int m) {
  return {u.value[m], std::abs(u.value[m]), u.bias[m], u.noise[m]};
}

// u' as the factor of the unit vector d / r, with the error of that direction added.
Term directed_slope(const Radial& u, double per_r, double r_noise) {
  Term slope = derivative(u, 1);
  slope.bias += 4 * unit_round_off * slope.size;
  slope.noise += r_noise * slope.size * per_r;
  return slope;
}

// Returns x a + y b. x is positive, and `y_size` is the sum of the absolute values of y's terms.
Term combined(double x, const Term& a, double y, double y_size, const Term& b) {
  return {x * a.value + y * b.value, x * a.size + y_size * b.size, x * a.bias + y_size * b.bias,
          x * a.noise + y_size * b.noise};
}

std::vector<Point> joined(std::span<const Point> first, std::span<const Point> second) {
  std::vector<Point> all{first.begin(), first.end()};
  all.insert(all.end(), second.begin(), second.end());
  return all;
}

std::vector<Point> ions_of(const System& system) {
  std::vector<Point> ions;
  for (const Species& species : system.species) {
    ions.insert(ions.end(), species.ions.begin(), species.ions.end());
  }
  return ions;
}

double longest_ion_cutoff(const System& system) {
  double longest = 0;
  for (const Species& species : system.species) longest = std::max(longest, species.functor.cutoff);
  return longest;
}

}  // namespace

Bounded change(const TermSum& before, const TermSum& after) {
  TermSum difference = before.negated();
  return (difference += after).bounded();
}

Walker::Walker(const System& system, Body body, std::span<const Point> electrons,
               std::span<const Point> proposals)
    : body_{body},
      up_{system.up},
      count_{static_cast<int>(electrons.size())},
      cell_{system.lattice},
      splines_{system.pairs.begin(), system.pairs.end()},
      places_{joined(electrons, proposals)},
      pair_cutoff_{std::ranges::max(system.pairs, {}, &Functor::cutoff).cutoff},
      ion_cutoff_{longest_ion_cutoff(system)},
      electrons_{cell_, std::span{places_}.first(body == Body::one ? 0 : places_.size()),
                 pair_cutoff_},
      ions_{cell_, body == Body::two ? std::vector<Point>{} : ions_of(system), ion_cutoff_} {
  for (const Point& x : electrons) furthest_ = std::max(furthest_, cell_.extent(x));
  for (int p = count_; p < std::ssize(places_) && body != Body::one; ++p) {
    electrons_.set_present(p, false);
  }
  for (int s = 0; s < std::ssize(system.species) && body != Body::two; ++s) {
    splines_.emplace_back(system.species[s].functor);
    for (const Point& ion : system.species[s].ions) {
      ion_functors_.push_back(first_species + s);
      furthest_ = std::max(furthest_, cell_.extent(ion));
    }
  }
}

void Walker::accept(int electron) {
  places_[electron] = proposal(electron);
  furthest_ = std::max(furthest_, cell_.extent(places_[electron]));
  if (body_ == Body::one) return;
  electrons_.set_present(electron, false);
  electrons_.set_present(count_ + electron, true);
}

// A kernel rounds each coordinate of d a few times, at the size of the cell.
template <class Use>
void Walker::search(int electron, const Point& centre, double radius, const Use& use) const {
  const double scale = cell_.edge_sum + std::max(furthest_, cell_.extent(centre) + radius);
  const auto among = [&](const Neighbours& partners, double cutoff, const auto& functor_of) {
    const double r_noise = unit_round_off * (cutoff + scale) / 3;
    const double reach = cutoff + BSpline::knot_margin(r_noise);
    partners.within(reach + radius, centre, [&](std::span<const Neighbours::Found> found) {
      std::array<Pair, Neighbours::max_at_once> pairs;  // NOLINT(*-member-init): as in `within`
      std::size_t count = 0;
      for (const auto& [d, partner] : found) {
        pairs[count] = {d, functor_of(partner)};
        if (pairs[count].functor >= 0) ++count;
      }
      use(std::span<const Pair>{pairs}.first(count), reach, r_noise);
    });
  };
  among(electrons_, pair_cutoff_, [&](int place) {
    const int other = place - (place < count_ ? 0 : count_);
    return other == electron ? -1 : spin_of(electron) + spin_of(other);
  });
  among(ions_, ion_cutoff_, [&](int ion) { return ion_functors_[ion]; });
}

// Each pair's difference d is measured from a centre that lies at `offset` from the point.
TermSum Walker::value_among(std::span<const Pair> pairs, const Point& offset, double reach,
                            double r_noise) const {
  struct Near {
    double r;
    int functor;
  };
  std::array<Near, Neighbours::max_at_once> near;  // NOLINT(*-member-init): as in `within`
  std::size_t count = 0;
  const auto square = [&](const Pair& pair) {
    const Point d = minus_scaled(pair.d, 1, offset);
    return dot(d, d);
  };
  for_each_if(
      pairs, [&](const Pair& pair) { return square(pair) < reach * reach; },
      [&](const Pair& pair) { near[count++] = {std::sqrt(square(pair)), pair.functor}; });
  TermSum value;
  for (const auto& [r, functor] : std::span{near}.first(count)) {
    value.add(derivative(splines_[functor].at(r, r_noise), 0));
  }
  return value;
}

// Points that lie close together share one search.
void Walker::values(int electron, std::span<const Point> points, std::span<TermSum> values) const {
  Point centre = points[0];
  for (const Point& y : points) {
    centre =
        minus_scaled(centre, 1 / static_cast<double>(points.size()), minus_scaled(points[0], 1, y));
  }
  double radius = 0;
  for (const Point& y : points) radius = std::max(radius, length(minus_scaled(y, 1, centre)));

  const auto add = [&](std::size_t first, std::size_t end, const Point& about, double spread) {
    search(electron, about, spread, [&](std::span<const Pair> pairs, double reach, double r_noise) {
      for (std::size_t p = first; p < end; ++p) {
        values[p] += value_among(pairs, minus_scaled(about, 1, points[p]), reach, r_noise);
      }
    });
  };
  std::ranges::fill(values, TermSum{});
  if (radius < std::max(pair_cutoff_, ion_cutoff_)) {
    add(0, points.size(), centre, radius);
  } else {
    for (std::size_t p = 0; p < points.size(); ++p) add(p, p + 1, points[p], 0);
  }
}

TermSum Walker::value(int electron) const {
  TermSum value;
  values(electron, {&places_[electron], 1}, {&value, 1});
  return value;
}

Bounded Walker::proposed_change(int electron) const {
  std::array<TermSum, 2> ends;
  values(electron, std::array{places_[electron], proposal(electron)}, ends);
  return change(ends[0], ends[1]);
}

// A kernel may add gradients in a rotated frame, so each component's terms have the size |u'|.
Field Walker::field(int electron, const Point& at) const {
  Field field;
  search(electron, at, 0, [&](std::span<const Pair> pairs, double /*reach*/, double r_noise) {
    TermSum value;
    TermSum slopes;
    TermSum laplacian;
    Point gradient{};
    for (const auto& [d, functor] : pairs) {
      const double r = length(d);
      const double per_r = 1 / r;
      const Radial u = splines_[functor].at(r, r_noise);
      const Term slope = directed_slope(u, per_r, r_noise);
      value.add(derivative(u, 0));
      slopes.add(slope);
      gradient = minus_scaled(gradient, -slope.value * per_r, d);
      laplacian.add(combined(1, derivative(u, 2), 2 * per_r, 2 * per_r, slope));
    }
    field.value += value;
    field.laplacian += laplacian;
    for (int a = 0; a < 3; ++a) {
      slopes.value = gradient[a];
      field.gradient[a] += slopes;
    }
  });
  return field;
}

// Allows for further additions after the electrons' sums: a tree of 7 levels, one addition per
// functor, and one per 32 ions.
Bounded Walker::bounded(const Total& total) const {
  const std::size_t further = 7 + splines_.size() + ion_functors_.size() / 32;
  return total.bounded(static_cast<double>(further), 1 / weight());
}

Bounded Walker::sum(std::span<const TermSum> values) const {
  Total total;
  for (const TermSum& value : values) total.add(value);
  return bounded(total).times(weight());
}

std::vector<std::vector<Derivatives>> Walker::derivatives(std::span<const Point> gradients) const {
  // Each coefficient of each functor has two sums: of B, and of the kinetic energy's terms.
  std::vector<std::size_t> starts{0};
  for (const BSpline& spline : splines_) starts.push_back(starts.back() + spline.coefficients());
  std::vector<std::array<TermSum, 2>> own(starts.back());
  std::vector<std::array<Total, 2>> totals(starts.back());

  for (int i = 0; i < count_; ++i) {
    const double steepness = length(gradients[i]);
    const auto add = [&](const Pair& pair, double r_noise) {
      const double r = length(pair.d);
      const double per_r = 1 / r;
      const double factor = (1 + dot(pair.d, gradients[i])) * per_r;
      splines_[pair.functor].for_each_basis(r, r_noise, [&](int q, const Radial& b) {
        auto& [basis, kinetic] = own[starts[pair.functor] + q];
        basis.add(derivative(b, 0));
        kinetic.add(combined(0.5, derivative(b, 2), factor, per_r + steepness,
                             directed_slope(b, per_r, r_noise)));
      });
    };
    search(i, places_[i], 0, [&](std::span<const Pair> pairs, double /*reach*/, double r_noise) {
      for (const Pair& pair : pairs) add(pair, r_noise);
    });
    for (std::size_t q = 0; q < own.size(); ++q) {
      for (int c = 0; c < 2; ++c) totals[q][c].add(std::exchange(own[q][c], {}));
    }
  }

  std::vector<std::vector<Derivatives>> result;
  for (int f = body_ == Body::two ? 0 : first_species; f < std::ssize(splines_); ++f) {
    result.emplace_back();
    for (std::size_t q = starts[f]; q < starts[f + 1]; ++q) {
      result.back().push_back({bounded(totals[q][0]).times(-weight()), bounded(totals[q][1])});
    }
  }
  return result;
}

}  // namespace references::spline
