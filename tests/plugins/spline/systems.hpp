// Systems whose figures are known, and the reference's totals for them.
#pragma once

#include <cmath>

#include "plugins/spline/common/cell.hpp"
#include "references/spline/jastrow.hpp"

namespace test {

namespace exact = references::spline;
using exact::Body;
using exact::Point;
using exact::System;
using Points = std::vector<Point>;

// The fractional parts of (i + 1)^2 times the square roots of three primes.
inline spline::Vec64 scattered(int i, Point primes = {2, 3, 5}) {
  for (double& f : primes) f = std::fmod((i + 1.0) * (i + 1.0) * std::sqrt(f), 1);
  return spline::vector_of(primes);
}

inline Points scattered_in(const exact::Lattice& lattice, int count, Point primes = {2, 3, 5}) {
  Points points(count);
  for (int i = 0; i < count; ++i) {
    points[i] = spline::point_of(combine(spline::basis_of(lattice), scattered(i, primes)));
  }
  return points;
}

inline constexpr exact::Lattice known_lattice{{{6, 0, 0}, {3, 5, 0}, {2, 2, 5}}};

// Its cutoffs lie between the inscribed and the Wigner-Seitz radius, and its functors all differ.
inline System known_system() {
  const auto harmonic = [](double height, int size, double cutoff, double cusp) {
    exact::Functor functor{std::vector<double>(size), cutoff, cusp};
    for (int m = 0; m < size; ++m) functor.parameters[m] = height / (m + 1);
    return functor;
  };
  const exact::Functor like = harmonic(0.3, 4, 2.8, -0.25);
  const Points ions = scattered_in(known_lattice, 5, {7, 11, 13});
  return {known_lattice,
          23,
          18,
          {like, harmonic(0.5, 5, 2.7, -0.5), like},
          {{harmonic(-0.4, 4, 2.8, 0), {ions.begin(), ions.begin() + 2}},
           {harmonic(-0.9, 6, 2.5, 1), {ions.begin() + 2, ions.end()}}}};
}

inline double total(const System& system, Body body, const Points& electrons) {
  const exact::Walker walker{system, body, electrons};
  std::vector<exact::TermSum> values(electrons.size());
  for (int i = 0; i < std::ssize(electrons); ++i) values[i] = walker.value(i);
  return walker.sum(values).value;
}

// Of log psi, with both factors.
struct Local {
  Local(const System& system, const Points& electrons) {
    const exact::Walker walker{system, Body::both, electrons};
    for (int i = 0; i < std::ssize(electrons); ++i) {
      const exact::Field field = walker.field(i);
      const auto& [x, y, z] = field.gradient;
      gradients.push_back({-x.value, -y.value, -z.value});
      laplacians.push_back(-field.laplacian.value);
      kinetic_energy -= (laplacians[i] + exact::dot(gradients[i], gradients[i])) / 2;
    }
  }

  Points gradients;
  std::vector<double> laplacians;
  double kinetic_energy = 0;
};

// Of log psi and the kinetic energy. The first coefficient follows parameter 1.
inline std::array<double, 2> by_parameter(const System& system, Body body, const Points& electrons,
                                          int functor, int m) {
  const auto rows = exact::Walker{system, body, electrons}.derivatives(
      Local{system, electrons}.gradients)[functor];
  const double also = m == 1 ? 1 : 0;
  return {rows[m + 1].log_psi.value + also * rows[0].log_psi.value,
          rows[m + 1].kinetic_energy.value + also * rows[0].kinetic_energy.value};
}

}  // namespace test

#define TEST_NEAR(value, expected, within) \
  BOOST_TEST(std::abs((value) - (expected)) < (within), #value " is " << (value))
