// One launch that tests every vertex-face pair, with no culling and no early exit. A pair costs 12
// multiply-adds. The exact maximum is computed only if the Bernstein coefficients do not decide it.
#include "plugins/cert/common/bernstein.hpp"
#include "plugins/cert/common/device.cuh"
#include "plugins/cert/variants.hpp"

namespace cert {
namespace {

__global__ void __launch_bounds__(block_threads) check_every_pair(Batch batch, unsigned lanes) {
  const LaneGroup group{lanes, batch.motions.count, blockIdx.x};
  const PreparedQuery prepared = batch.prepare(group.query);
  bool contact = false;
  for (unsigned face = group.member; face < prepared.polytope.count; face += lanes) {
    const Rows rows = rows_of(prepared.query, batch.faces[prepared.polytope.first + face]);
    contact |= any_contact(rows, prepared.query.limit, batch.vertices + prepared.body.first, 0,
                           prepared.body.count, 1);
  }
  contact = group.any(contact);
  if (group.writes) batch.safe[group.query] = contact ? 0 : 1;
}

}  // namespace

gh::Launcher batched(const CertOp& op, gh::Setup& setup) {
  if (op.queries == 0) return [](gh::Launch&) {};
  const Batch batch = device_batch(op, setup, {op, setup});
  const unsigned lanes = lanes_for(op, setup);
  const unsigned blocks = gh::blocks(op.queries * lanes, block_threads);
  return [=, name = op.name](gh::Launch& on) {
    const auto stage = on.stage(name);
    check_every_pair<<<blocks, block_threads, 0, on.stream()>>>(batch, lanes);
  };
}

}  // namespace cert
