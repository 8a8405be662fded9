// What the batch kernels share: the geometry in GPU memory, and groups of lanes that share a query.
#pragma once

#include <algorithm>
#include <bit>

#include "plugins/cert/common/pools.hpp"

namespace cert {

inline constexpr unsigned block_threads = 256;
inline constexpr unsigned whole_warp = 0xffffffff;

inline Batch device_batch(const CertOp& op, const gh::Setup& setup, const PackedPools& pools) {
  return batch_of(op, setup, pools, [&](const auto& items) { return setup.upload(items); });
}

// The number of lanes that divide a query's faces among them, which is a power of two. One lane
// wastes the least work, but a small batch needs more to fill the GPU.
inline unsigned lanes_for(const CertOp& op, const gh::Setup& setup,
                          std::size_t threads_per_sm = 2048) {
  const auto wanted = static_cast<unsigned>(setup.knob("lanes"));
  if (wanted != 0) return std::bit_floor(wanted);
  const std::size_t threads = threads_per_sm * gh::multiprocessors();
  unsigned lanes = 1;
  while (lanes < 32 && lanes < op.faces.largest() && op.queries * lanes < threads) lanes *= 2;
  return lanes;
}

// A thread's place in its group of lanes. Groups past the end repeat the last query, so that every
// lane of a warp stays active.
struct LaneGroup {
  __device__ LaneGroup(unsigned group_lanes, std::size_t queries, std::size_t block)
      : lanes{group_lanes}, member{threadIdx.x & (lanes - 1)} {
    const std::size_t own = (block * blockDim.x + threadIdx.x) >> (__ffs(lanes) - 1);
    writes = own < queries && member == 0;
    query = own < queries ? own : queries - 1;
  }

  // The mask of the group that contains this lane.
  __device__ unsigned mask_around(unsigned lane) const {
    return whole_warp >> (32 - lanes) << (lane & ~(lanes - 1));
  }

  // The whole warp must call it.
  __device__ bool any(bool flag) const {
    return (__ballot_sync(whole_warp, flag) & mask_around(threadIdx.x % 32)) != 0;
  }

  unsigned lanes;
  unsigned member;
  bool writes;
  std::size_t query;
};

}  // namespace cert
