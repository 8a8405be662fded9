// One launch that tests every pair: no face is culled and no query ends early. A pair costs 12
// multiply-adds, and the exact maximum only where its Bernstein coefficients leave doubt.
#include "plugins/cert/bernstein.hpp"
#include "plugins/cert/device.cuh"
#include "plugins/cert/variants.hpp"

namespace cert {
namespace {

__global__ void __launch_bounds__(block_threads) check_every_pair(Batch batch, unsigned lanes) {
  const Group group{lanes, batch.motions.count, blockIdx.x};
  const Job job = batch.job(group.query);
  bool contact = false;
  for (unsigned face = group.member; face < job.polytope.count; face += lanes) {
    const Rows rows = rows_of(job.query, batch.faces[job.polytope.first + face]);
    contact |=
        any_contact(rows, job.query.limit, batch.vertices + job.body.first, 0, job.body.count, 1);
  }
  contact = group.any(contact);
  if (group.writes) batch.safe[group.query] = contact ? 0 : 1;
}

}  // namespace

gh::Launcher batched(const Check& check, gh::Setup& setup) {
  if (check.queries == 0) return [](gh::Launch&) {};
  const Batch batch = device_batch(check, setup, {check, setup});
  const unsigned lanes = lanes_for(check, setup);
  const unsigned blocks = gh::blocks(check.queries * lanes, block_threads);
  return [=, name = check.name](gh::Launch& on) {
    const auto stage = on.stage(name);
    check_every_pair<<<blocks, block_threads, 0, on.stream()>>>(batch, lanes);
  };
}

}  // namespace cert
