// The outputs of the debug operations, as one of a query's threads writes them.
#pragma once

#include "plugins/cert/bernstein.hpp"
#include "plugins/cert/pools.hpp"

namespace cert {

// One of `threads` that share a query.
struct Share {
  std::uint32_t thread;
  std::uint32_t threads;
};

struct DebugBatch : Batch {
  DebugBatch(const Batch& batch, const Check& check, const gh::Setup& setup)
      : Batch{batch},
        flags{setup[check.flags]},
        records{setup[check.debug]},
        most_pairs{static_cast<std::uint32_t>(check.most_pairs())} {}

  // Each pair from scratch. Returns whether one of this thread's makes contact.
  GH_HOST_DEVICE bool flag_by_pairs(std::size_t q, const Job& job, Share share) const {
    const std::uint32_t count = job.polytope.count;
    bool any = false;
    for (std::uint32_t pair = share.thread; pair < job.body.count * count; pair += share.threads) {
      const bool contact = makes_contact(job.query, vertices[job.body.first + pair / count].xyz,
                                         faces[job.polytope.first + pair % count]);
      flags[q * most_pairs + pair] = contact ? 1 : 0;
      any |= contact;
    }
    return any;
  }

  // The same, but a thread keeps to a face and makes its rows once. Neighbouring threads still
  // write neighbouring flags.
  GH_HOST_DEVICE bool flag_by_faces(std::size_t q, const Job& job, Share share) const {
    const std::uint32_t count = job.polytope.count;
    const std::uint32_t across = count < share.threads ? count : share.threads;
    const std::uint32_t down = share.threads / across;
    bool any = false;
    if (share.thread >= across * down) return any;
    for (std::uint32_t face = share.thread % across; face < count; face += across) {
      const Rows rows = rows_of(job.query, faces[job.polytope.first + face]);
      for (std::uint32_t i = share.thread / across; i < job.body.count; i += down) {
        const Vec4 vertex = vertices[job.body.first + i];
        const bool contact = makes_contact(rows, vertex.xyz, job.query.limit);
        flags[q * most_pairs + (i * count + face)] = contact ? 1 : 0;
        any |= contact;
      }
    }
    return any;
  }

  // The records, and zeros for the pairs that this query lacks.
  GH_HOST_DEVICE void write_the_rest(std::size_t q, const Job& job, Share share) const {
    const std::uint32_t count = job.polytope.count;
    const std::uint32_t pairs = job.body.count * count;
    for (std::uint32_t pair = pairs + share.thread; pair < most_pairs; pair += share.threads) {
      flags[q * most_pairs + pair] = 0;
    }
    for (std::uint32_t pair = share.thread; pair < recorded_pairs; pair += share.threads) {
      float* const record = records + (q * recorded_pairs + pair) * record_floats;
      if (pair < pairs) {
        write_record(record, job.motion, job.query, vertices[job.body.first + pair / count].xyz,
                     faces[job.polytope.first + pair % count]);
      } else {
        fill_record(record, 0);
      }
    }
  }

  std::int32_t* flags;
  float* records;
  std::uint32_t most_pairs;
};

}  // namespace cert
