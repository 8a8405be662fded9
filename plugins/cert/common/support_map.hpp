// Tests one face against a whole body at once. The maximum of a Bernstein row over the vertices is
// the body's support function in the row's direction. The support map is a table over directions
// that gives a lower and an upper bound on it.
#pragma once

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

#include "plugins/cert/common/bernstein.hpp"

namespace cert {

// A direction d is scaled onto the octahedron |x| + |y| + |z| = 1. Each half of that is a square in
// the coordinates x + y and x - y, and is cut into cells.
inline constexpr std::uint32_t map_side = 32;
inline constexpr std::uint32_t map_cells = 2 * map_side * map_side;

// Each cell holds a vertex v and a slack w such that, for every d of the cell,
//   v . d  <=  the body's support in d  <=  v . d + w (|d.x| + |d.y| + |d.z|).
std::vector<Vec4> support_map_of(std::span<const Vec4> vertices, float radius);

// Returns, in the low bits, the cell index of the coordinate `part / whole`, which is from -1 to 1.
// Adding 2^23 rounds to an integer without a conversion instruction, which is slow on a GPU.
GH_HOST_DEVICE inline std::uint32_t cell_bits(float part, float whole) {
  constexpr float last = map_side - 1;
  constexpr float scale = map_side / (2 * last);
  const float unclamped = part * fast_divide(scale, whole) + 0.5F;
#ifdef __CUDA_ARCH__
  const float share = __saturatef(unclamped);
#else
  const float share = unclamped > 0 ? std::min(unclamped, 1.0F) : 0;
#endif
  return std::bit_cast<std::uint32_t>(share * last + 0x1p23F);
}

struct Bounds {
  float low, high;
};

GH_HOST_DEVICE inline Bounds bounds_of_largest(Vec4 row, const Vec4* map) {
  constexpr std::uint32_t half = map_cells / 2;
  const Vec d = row.xyz;
  const float norm = std::abs(d.x) + std::abs(d.y) + std::abs(d.z);
  const std::uint32_t place = cell_bits(d.x + d.y, norm) * map_side + cell_bits(d.x - d.y, norm);
  const Vec4 cell = map[place % half + (std::bit_cast<std::uint32_t>(d.z) >> 31) * half];
  const float low = affine(row, cell.xyz);
  return {low, low + cell.w * norm};
}

// If both are false, the face must be tested against every vertex.
struct Screening {
  bool is_clear;
  bool makes_contact;  // an actual vertex makes contact in one of the poses that were tried
};

GH_HOST_DEVICE inline Screening screen(const Rows& rows, float limit, const Vec4* map) {
  const Bounds b0 = bounds_of_largest(rows.b0, map);
  const Bounds b1 = bounds_of_largest(rows.b1, map);
  const Bounds b2 = bounds_of_largest(rows.b2, map);
  const Bounds b3 = bounds_of_largest(rows.b3, map);
  return {std::fmax(std::fmax(b0.high, b1.high), std::fmax(b2.high, b3.high)) < limit,
          std::fmax(b0.low, b3.low) >= limit};
}

// In a wide turn, the inner Bernstein coefficients lie far above the cubic. This cuts the motion
// into equal pieces by de Casteljau's algorithm, and screens those. Their excess falls with the
// square of their number, and each cut is a pose at which a vertex may be seen to make contact.
GH_HOST_DEVICE inline Screening screen_in_pieces(const Rows& rows, float limit, const Vec4* map) {
  constexpr int pieces = 4;
  constexpr float length = 1.0F / pieces;
  const auto add = [](Vec4 a, float factor, Vec4 b) {
    return Vec4{a.xyz + factor * b.xyz, a.w + factor * b.w};
  };
  const auto quadratic = [&](float s, Vec4 a, Vec4 b, Vec4 c) {
    return add(add(add({}, (1 - s) * (1 - s), a), 2 * s * (1 - s), b), s * s, c);
  };
  const auto high_of = [&](Vec4 row) { return bounds_of_largest(row, map).high; };

  float high = std::fmax(std::fmax(high_of(rows.b0), high_of(rows.b3)),
                         std::fmax(high_of(add(rows.b0, length, add(rows.b1, -1, rows.b0))),
                                   high_of(add(rows.b3, length, add(rows.b2, -1, rows.b3)))));
  bool contact = false;
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
  for (int cut = 1; cut < pieces; ++cut) {
    const float s = static_cast<float>(cut) * length;
    const Vec4 before = quadratic(s, rows.b0, rows.b1, rows.b2);
    const Vec4 tangent = add(quadratic(s, rows.b1, rows.b2, rows.b3), -1, before);
    // The value at the cut is the mean of the coefficients beside it, so they bound it too.
    high = std::fmax(high, std::fmax(high_of(add(before, s - length, tangent)),
                                     high_of(add(before, s + length, tangent))));
    if (bounds_of_largest(add(before, s, tangent), map).low >= limit) contact = true;
  }
  return {high < limit, contact};
}

}  // namespace cert
