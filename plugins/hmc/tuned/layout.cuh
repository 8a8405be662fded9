// The memory layout of the pruned transforms. A transform passes through three arrays:
//
//   spectra  [field][tile][kz][line]     all three axes in frequency space
//   columns  [field][tile][z][line]      z in real space, and only its kept part
//   rows     [y][field][z][kx]           y and z in real space, and only their kept parts
//
// A tile is a contiguous set of lines along z, which one block transforms. Its lines have the same
// kx. Their ky form a band: two runs that mirror each other, apart from a shift of one. Mirrored
// frequencies have the same root, so a tile needs only about a quarter as many roots as values.
#pragma once

#include "plugins/hmc/operation/sizes.hpp"
#include "plugins/hmc/tuned/cache.cuh"
#include "plugins/hmc/tuned/line.cuh"
#include "plugins/hmc/tuned/overlap.cuh"

namespace hmc::pruned {

template <class AlongX, class AlongY, class AlongZ>
struct Shape {
  using X = AlongX;
  using Y = AlongY;
  using Z = AlongZ;

  static constexpr Extents grid() { return {X::length, Y::length, Z::length}; }
  static constexpr unsigned half_x = X::length / 2 + 1;

  static constexpr unsigned tile_lines = cache_line_values;
  static constexpr unsigned run = tile_lines / 2;
  static constexpr unsigned bands = Y::length / tile_lines;  // each band has one tile for every kx
  static constexpr unsigned tiles = bands * half_x;
  static constexpr unsigned tile_values = tile_lines * Z::length;
  static_assert(Y::length % tile_lines == 0 && X::length % 2 == 0);

  static constexpr unsigned band_of(unsigned ky) {
    return (ky < Y::length / 2 ? ky : Y::length - 1 - ky) / run;
  }
  static constexpr unsigned line_of(unsigned ky) {
    return ky % run + (ky < Y::length / 2 ? 0 : run);
  }

  // In Parseval's sum a tile counts twice, unless its conjugate is also stored in the half
  // spectrum.
  static constexpr float weight(unsigned tile) {
    return tile % half_x == 0 || tile % half_x == half_x - 1 ? 1 : 2;
  }

  // The roots of a tile are indexed by [|kz|][|ky| minus the band's smallest |ky|].
  static constexpr unsigned band_roots = run + 1;
  static constexpr unsigned tile_roots = half_x * band_roots;
  static constexpr unsigned root_in_tile(unsigned line, unsigned kz) {
    return (kz < half_x ? kz : Z::length - kz) * band_roots +
           (line < run ? line : tile_lines - line);
  }

  // An eigenvalue is symmetric in kx and kz, so the table stores only a triangle of them for each
  // band. A place is an index into that table.
  static_assert(X::length == Z::length);
  static constexpr unsigned triangle = half_x * (half_x + 1) / 2;
  static constexpr unsigned places = bands * triangle * band_roots;
  static constexpr unsigned place(unsigned tile, unsigned root) {
    const unsigned kx = tile % half_x;
    const unsigned kz = root / band_roots;
    const unsigned pair = kz < kx ? kx * (kx + 1) / 2 + kz : kz * (kz + 1) / 2 + kx;
    return (tile / half_x * triangle + pair) * band_roots + root % band_roots;
  }

  // For each place, its index in the octant.
  static std::vector<unsigned> octant_places() {
    std::vector<unsigned> indices(places);
    for (unsigned tile = 0; tile < tiles; ++tile) {
      for (unsigned root = 0; root < tile_roots; ++root) {
        indices[place(tile, root)] = grid().octant().index(
            {tile % half_x, tile / half_x * run + root % band_roots, root / band_roots});
      }
    }
    return indices;
  }
};

inline constexpr unsigned y_block_lines = cache_line_values;

// The arguments of a pass. Outside the corner `kept` of the grid, a forward transform assumes zeros
// and an inverse transform writes nothing.
struct Pass {
  // The lines along y, and the distance between rows of successive y.
  template <class S>
  [[nodiscard]] constexpr unsigned y_lines() const {
    return fields * kept.z * S::half_x;
  }
  template <class S>
  [[nodiscard]] constexpr unsigned row_pitch() const {
    return (y_lines<S>() + y_block_lines - 1) / y_block_lines * y_block_lines;
  }

  template <class S>
  [[nodiscard]] constexpr unsigned column(unsigned field, unsigned tile, unsigned z) const {
    return ((field * S::tiles + tile) * kept.z + z) * S::tile_lines;
  }

  unsigned fields;
  Extents kept;
  const Complex* x_twiddles;
  const Complex* y_twiddles;
  const Complex* z_twiddles;
  Complex* columns;
  Complex* rows;
};

}  // namespace hmc::pruned
