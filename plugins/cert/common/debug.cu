// The `batched` and `tuned` debug operations: one launch, with one block per query. Every pair's
// flag is an output, so no pair can be skipped, and the minimum traffic is 4 bytes per pair.
#include "plugins/cert/common/debug.hpp"
#include "plugins/cert/common/device.cuh"
#include "plugins/cert/variants.hpp"

namespace cert {
namespace {

constexpr unsigned debug_threads = 128;

template <bool hoists_rows>
__global__ void __launch_bounds__(debug_threads) flag_every_pair(DebugBatch batch) {
  const std::size_t q = blockIdx.x;
  const PreparedQuery prepared = batch.prepare(q);
  const ThreadShare share{threadIdx.x, debug_threads};
  batch.write_records_and_padding(q, prepared, share);
  const bool contact = hoists_rows ? batch.flag_by_faces(q, prepared, share)
                                   : batch.flag_by_pairs(q, prepared, share);
  const bool any = __syncthreads_or(contact) != 0;
  if (threadIdx.x == 0) batch.safe[q] = any ? 0 : 1;
}

gh::Launcher flagging(void (*kernel)(DebugBatch), const CertOp& op, const gh::Setup& setup) {
  if (op.queries == 0) return [](gh::Launch&) {};
  const DebugBatch batch{device_batch(op, setup, {op, setup}), op, setup};
  const unsigned blocks = gh::blocks(op.queries, 1);
  return [=, name = op.name](gh::Launch& on) {
    const auto stage = on.stage(name);
    kernel<<<blocks, debug_threads, 0, on.stream()>>>(batch);
  };
}

}  // namespace

gh::Launcher batched_debug(const CertOp& op, gh::Setup& setup) {
  return flagging(flag_every_pair<false>, op, setup);
}

// Precomputing a face's Bernstein rows pays only if a thread then tests several pairs with them.
gh::Launcher tuned_debug(const CertOp& op, gh::Setup& setup) {
  const bool hoists = op.vertices.largest() > 1 && op.max_pairs() > 2 * debug_threads;
  return flagging(hoists ? flag_every_pair<true> : flag_every_pair<false>, op, setup);
}

}  // namespace cert
