#include "plugins/spline/common/cell.hpp"

#include <algorithm>

namespace spline {
namespace {

Vec64 cross(Vec64 a, Vec64 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vec64 unit(Vec64 v) { return 1 / norm(v) * v; }

// Subtracts the multiple of `step` that leaves v shortest, if that gains more than round-off.
bool shorten(Vec64& v, Vec64 step) {
  const Vec64 shorter = v - std::rint(dot(v, step) / dot(step, step)) * step;
  if (norm(shorter) >= (1 - 1e-12) * norm(v)) return false;
  v = shorter;
  return true;
}

// Replaces the zero vectors of the basis by longer vectors that are orthogonal to the others.
Basis completed(Basis basis) {
  auto& [a, b, c] = basis;
  const double longer = 2 * (norm(a) + norm(b));
  if (periodic_axes(basis) < 2) {
    b = longer * unit(cross(a, std::abs(a.x) < norm(a) / 2 ? Vec64{1, 0, 0} : Vec64{0, 1, 0}));
  }
  if (periodic_axes(basis) < 3) c = longer * unit(cross(a, b));
  return basis;
}

Basis first_rows(Basis basis, int count) {
  std::fill(basis.begin() + count, basis.end(), Vec64{});
  return basis;
}

}  // namespace

int periodic_axes(const Basis& basis) {
  return static_cast<int>(std::ranges::count_if(basis, [](Vec64 v) { return norm(v) > 0; }));
}

double signed_volume(const Basis& basis) { return dot(basis[0], cross(basis[1], basis[2])); }

Vec64 in_cell(const Basis& basis, Vec64 position) {
  const Vec64 f = project(duals_of(basis), position);
  return position - combine(basis, {std::floor(f.x), std::floor(f.y), std::floor(f.z)});
}

bool spans_a_cell(const Basis& basis) {
  const auto is_sane = [](Vec64 edge) { return norm(edge) > 1e-3 && norm(edge) < 1e6; };
  return std::ranges::all_of(basis, is_sane) &&
         std::abs(signed_volume(basis)) > 1e-3 * norm(basis[0]) * norm(basis[1]) * norm(basis[2]);
}

Basis duals_of(const Basis& basis) {
  const auto [a, b, c] = completed(basis);
  const double scale = 1 / signed_volume({a, b, c});
  return first_rows({scale * cross(b, c), scale * cross(c, a), scale * cross(a, b)},
                    periodic_axes(basis));
}

// In three dimensions, a basis that none of these steps can shorten is Minkowski-reduced.
Basis reduced(Basis basis) {
  const int periodic = periodic_axes(basis);
  basis = completed(basis);
  auto& [a, b, c] = basis;
  do {
    std::ranges::stable_sort(basis, {}, [](Vec64 v) { return norm(v); });
  } while (shorten(b, a) || shorten(c, a) || shorten(c, b) || shorten(c, a + b) ||
           shorten(c, a - b));
  return first_rows(basis, periodic);
}

Basis frame_of(const Basis& basis) {
  const auto [a, b, c] = completed(basis);
  const Vec64 x = unit(a);
  const Vec64 y = unit(b - dot(b, x) * x);
  return {x, y, std::copysign(1.0, signed_volume({a, b, c})) * cross(x, y)};
}

double inscribed_radius(const Basis& basis) {
  const auto [a, b, c] = duals_of(basis);
  return 0.5 / std::max({norm(a), norm(b), norm(c)});
}

double wigner_seitz_radius(const Basis& basis) { return norm(reduced(basis)[0]) / 2; }

}  // namespace spline
