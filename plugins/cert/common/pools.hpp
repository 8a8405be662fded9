// What a set-up derives from the constant pools. None of it depends on a motion.
#pragma once

#include <vector>

#include "gpuharness/launch.hpp"
#include "plugins/cert/common/motion.hpp"
#include "plugins/cert/operation/operations.hpp"

namespace cert {

struct PackedPool {
  std::vector<Vec4> entries;  // with the same indices as in the pool's rows
  std::vector<Part> parts;
};

struct PackedPools {
  PackedPools(const CertOp& op, const gh::Setup& setup);

  // Each body's support map, one after another.
  [[nodiscard]] std::vector<Vec4> support_maps() const;

  PackedPool vertices;
  PackedPool faces;
};

// One query with its geometry.
struct PreparedQuery {
  Motion motion;
  Part body;
  Part polytope;
  Query query;
};

// A batch and its packed pools, in the memory of one backend.
struct Batch {
  Motions motions;
  const Vec4* vertices;
  const Vec4* faces;
  const Part* bodies;
  const Part* polytopes;
  std::int32_t* safe;

  GH_HOST_DEVICE PreparedQuery prepare(std::size_t q) const {
    const Motion motion = motions[q];
    const Part body = bodies[motion.body];
    const Part polytope = polytopes[motion.polytope];
    return {motion, body, polytope, Query{motion, body, polytope}};
  }
};

// `address` gives an input's first element.
template <class Address>
Motions motions_at(const CertOp& op, const Address& address) {
  const auto if_any = [&](auto input) { return input.count == 0 ? nullptr : address(input); };
  return {if_any(op.r0),           if_any(op.rv),        if_any(op.t0),
          if_any(op.dt),           if_any(op.gamma),     if_any(op.dilate),
          if_any(op.vertices.ids), if_any(op.faces.ids), op.queries};
}

// `place` gives a vector's address on the backend.
template <class Place>
Batch batch_of(const CertOp& op, const gh::Setup& setup, const PackedPools& pools,
               const Place& place) {
  return {motions_at(op, [&](auto input) { return setup[input]; }),
          place(pools.vertices.entries),
          place(pools.faces.entries),
          place(pools.vertices.parts),
          place(pools.faces.parts),
          setup[op.safe]};
}

}  // namespace cert
