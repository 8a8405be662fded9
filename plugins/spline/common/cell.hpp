// The geometry of a periodic cell, in double precision. The basis of a slab or a wire ends in zero
// vectors, and so do its duals and its reduced basis.
#pragma once

#include "plugins/spline/common/vector.hpp"
#include "references/spline/system.hpp"

namespace spline {

using references::spline::Body;
using references::spline::Functor;
using references::spline::Lattice;
using references::spline::Point;
using references::spline::Species;
using references::spline::System;

using Basis = Rows<double>;

inline Vec64 vector_of(const Point& p) { return {p[0], p[1], p[2]}; }
inline Point point_of(Vec64 v) { return {v.x, v.y, v.z}; }

inline Basis basis_of(const Lattice& lattice) {
  return {vector_of(lattice[0]), vector_of(lattice[1]), vector_of(lattice[2])};
}

inline Rows<float> in_float(const Basis& rows) {
  return {rows[0].as<float>(), rows[1].as<float>(), rows[2].as<float>()};
}

int periodic_axes(const Basis& basis);

double signed_volume(const Basis& basis);

// The position's image with fractional coordinates from 0 to 1.
Vec64 in_cell(const Basis& basis, Vec64 position);

// Whether the vectors are finite, and far enough from coplanar for the functions below.
bool spans_a_cell(const Basis& basis);

// The dual basis. Projecting a position onto it gives fractional coordinates.
Basis duals_of(const Basis& basis);

// The basis of the same lattice that has the shortest vectors, in order of length.
Basis reduced(Basis basis);

// Orthonormal axes in which the basis is lower triangular.
Basis frame_of(const Basis& basis);

// Half the least distance between opposite faces.
double inscribed_radius(const Basis& basis);

// Half the shortest lattice vector.
double wigner_seitz_radius(const Basis& basis);

}  // namespace spline
