// Writes the outputs of the debug operations. Each function does one thread's part of a query.
#pragma once

#include "plugins/cert/common/bernstein.hpp"
#include "plugins/cert/common/pools.hpp"

namespace cert {

// A thread's index among the `threads` that share a query.
struct ThreadShare {
  std::uint32_t thread;
  std::uint32_t threads;
};

struct DebugBatch : Batch {
  DebugBatch(const Batch& batch, const CertOp& op, const gh::Setup& setup)
      : Batch{batch},
        flags{setup[op.flags]},
        records{setup[op.debug]},
        max_pairs{static_cast<std::uint32_t>(op.max_pairs())} {}

  // Computes each pair from scratch. Returns whether any of this thread's pairs makes contact.
  GH_HOST_DEVICE bool flag_by_pairs(std::size_t q, const PreparedQuery& prepared,
                                    ThreadShare share) const {
    const std::uint32_t count = prepared.polytope.count;
    bool any = false;
    for (std::uint32_t pair = share.thread; pair < prepared.body.count * count;
         pair += share.threads) {
      const bool contact =
          makes_contact(prepared.query, vertices[prepared.body.first + pair / count].xyz,
                        faces[prepared.polytope.first + pair % count]);
      flags[q * max_pairs + pair] = contact ? 1 : 0;
      any |= contact;
    }
    return any;
  }

  // Like flag_by_pairs, but a thread stays on one face and computes its Bernstein rows once. The
  // writes of the flags are still coalesced.
  GH_HOST_DEVICE bool flag_by_faces(std::size_t q, const PreparedQuery& prepared,
                                    ThreadShare share) const {
    const std::uint32_t count = prepared.polytope.count;
    if (count == 0) return false;
    const std::uint32_t across = count < share.threads ? count : share.threads;
    const std::uint32_t down = share.threads / across;
    bool any = false;
    if (share.thread >= across * down) return any;
    for (std::uint32_t face = share.thread % across; face < count; face += across) {
      const Rows rows = rows_of(prepared.query, faces[prepared.polytope.first + face]);
      for (std::uint32_t i = share.thread / across; i < prepared.body.count; i += down) {
        const Vec4 vertex = vertices[prepared.body.first + i];
        const bool contact = makes_contact(rows, vertex.xyz, prepared.query.limit);
        flags[q * max_pairs + (i * count + face)] = contact ? 1 : 0;
        any |= contact;
      }
    }
    return any;
  }

  // Writes the debug records, and zeros for the pairs that this query does not have.
  GH_HOST_DEVICE void write_records_and_padding(std::size_t q, const PreparedQuery& prepared,
                                                ThreadShare share) const {
    const std::uint32_t count = prepared.polytope.count;
    const std::uint32_t pairs = prepared.body.count * count;
    for (std::uint32_t pair = pairs + share.thread; pair < max_pairs; pair += share.threads) {
      flags[q * max_pairs + pair] = 0;
    }
    for (std::uint32_t pair = share.thread; pair < recorded_pairs; pair += share.threads) {
      float* const record = records + (q * recorded_pairs + pair) * record_floats;
      if (pair < pairs) {
        write_record(record, prepared.motion, prepared.query,
                     vertices[prepared.body.first + pair / count].xyz,
                     faces[prepared.polytope.first + pair % count]);
      } else {
        fill_record(record, 0);
      }
    }
  }

  std::int32_t* flags;
  float* records;
  std::uint32_t max_pairs;
};

}  // namespace cert
