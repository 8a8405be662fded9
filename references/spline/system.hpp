// What a Jastrow factor is made of. Lengths are in bohr.
#pragma once

#include <array>
#include <optional>
#include <vector>

namespace references::spline {

using Point = std::array<double, 3>;
using Lattice = std::array<Point, 3>;  // a vector in each row

struct Functor {
  std::vector<double> parameters;
  double cutoff = 0;
  double cusp = 0;
};

struct Species {
  Functor functor;
  std::vector<Point> ions;
};

struct System {
  // An open cell has no lattice. A slab's last vector is zero, and so are a wire's last two.
  std::optional<Lattice> lattice;
  int up = 0;
  int down = 0;
  std::array<Functor, 3> pairs;  // uu, ud, dd: the index counts the pair's down spins
  std::vector<Species> species;
};

// Which partners contribute: the other electrons, the ions, or both.
enum class Body : unsigned char { two, one, both };

}  // namespace references::spline
