// Tests one face against many vertices. Each Bernstein coefficient of the cubic is an affine
// function of the vertex, so a pair costs 12 multiply-adds. The cubic starts at b0, ends at b3 and
// stays below the largest of the four, which decides nearly every pair.
#pragma once

#include "plugins/cert/common/pair.hpp"

namespace cert {

GH_HOST_DEVICE inline float affine(Vec4 row, Vec v) {
  return row.w + row.xyz.x * v.x + row.xyz.y * v.y + row.xyz.z * v.z;
}

struct Rows {
  Vec4 b0, b1, b2, b3;
};

GH_HOST_DEVICE inline Rows rows_of(const Query& query, Vec4 face) {
  const Vec n = query.normal_to_axis * face.xyz;
  const float e = query.offset(n, face.w);
  const float k = dot(n, query.dt);
  const float square = query.gamma * query.gamma;
  constexpr float third = 1.0F / 3;

  // In the body's frame: the normal's components along and across the axis, and the latter rotated
  // by a quarter turn.
  const Vec along = n.x * query.rv.x;
  const Vec across = n.y * query.rv.y + n.z * query.rv.z;
  const Vec turned = n.z * query.rv.y - n.y * query.rv.z;
  const Vec start = along + across;
  const Vec opposite = along - across;
  return {{start, e},
          {start + 2 * third * query.gamma * turned, e + third * k},
          {start + 4 * third * query.gamma * turned + third * square * opposite,
           e + 2 * third * k + third * square * e},
          {start + 2 * query.gamma * turned + square * opposite, (1 + square) * (e + k)}};
}

struct Bernstein {
  float b0, b1, b2, b3;

  // Evaluates the cubic by de Casteljau's algorithm.
  GH_HOST_DEVICE float operator()(float s) const {
    const auto mix = [s](float a, float b) { return a + s * (b - a); };
    const float middle = mix(b1, b2);
    return mix(mix(mix(b0, b1), middle), mix(middle, mix(b2, b3)));
  }
};

GH_HOST_DEVICE inline bool makes_contact(const Rows& rows, Vec v, float limit) {
  const Bernstein p{affine(rows.b0, v), affine(rows.b1, v), affine(rows.b2, v), affine(rows.b3, v)};
  const float ends = std::fmax(p.b0, p.b3);
  if (std::fmax(ends, std::fmax(p.b1, p.b2)) < limit) return false;
  if (ends < limit) {
    const float d0 = p.b1 - p.b0;
    const float d1 = p.b2 - p.b1;
    const float d2 = p.b3 - p.b2;
    return with_turning_points(ends, p, (d2 - d1) - (d1 - d0), d1 - d0, d0) >= limit;
  }
  return true;
}

// Tests every `step`th vertex from `first` up to `end`.
GH_HOST_DEVICE inline bool any_contact(const Rows& rows, float limit, const Vec4* vertices,
                                       std::uint32_t first, std::uint32_t end, std::uint32_t step) {
  unsigned contacts = 0;
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
  for (std::uint32_t i = first; i < end; i += step) {
    const Vec4 vertex = vertices[i];
    if (makes_contact(rows, vertex.xyz, limit)) contacts = 1;
  }
  return contacts != 0;
}

}  // namespace cert
