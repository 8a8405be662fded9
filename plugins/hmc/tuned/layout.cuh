// Where the pruned transforms keep things. A transform passes through three arrays:
//
//   spectra  [field][tile][kz][line]     all three axes in frequency
//   columns  [field][tile][z][line]      z in space, and only its kept part
//   rows     [y][field][z][kx]           y too
//
// A tile is the lines along z that one block transforms, and is contiguous. They have one kx, and
// two runs of ky that are each other's mirror images but for a shift of one. So a tile needs only
// a quarter as many roots as it has values.
#pragma once

#include "plugins/hmc/operation/sizes.hpp"
#include "plugins/hmc/tuned/cache.cuh"
#include "plugins/hmc/tuned/line.cuh"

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
  static constexpr unsigned bands = Y::length / tile_lines;  // each has a tile for every kx
  static constexpr unsigned tiles = bands * half_x;
  static constexpr unsigned tile_values = tile_lines * Z::length;
  static_assert(Y::length % tile_lines == 0 && X::length % 2 == 0);

  static constexpr unsigned band_of(unsigned ky) {
    return (ky < Y::length / 2 ? ky : Y::length - 1 - ky) / run;
  }
  static constexpr unsigned line_of(unsigned ky) {
    return ky % run + (ky < Y::length / 2 ? 0 : run);
  }

  // In Parseval's sum, a tile also stands for its conjugate unless that is in the half spectrum.
  static constexpr float weight(unsigned tile) {
    return tile % half_x == 0 || tile % half_x == half_x - 1 ? 1 : 2;
  }

  // The roots of a tile are [|kz|][|ky| less the band's least].
  static constexpr unsigned band_roots = run + 1;
  static constexpr unsigned tile_roots = half_x * band_roots;
  static constexpr unsigned root_in_tile(unsigned line, unsigned kz) {
    return (kz < half_x ? kz : Z::length - kz) * band_roots +
           (line < run ? line : tile_lines - line);
  }

  // An eigenvalue is symmetric in kx and kz, so a band's tiles share a triangle of places.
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

// What a pass works on. Outside the corner `kept` of the grid, a forward transform takes zeros and
// an inverse one gives nothing.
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
