// Screens each face against the whole body with four lookups in the support map, whatever the
// number of vertices. The few faces that stay undecided are noted in a bit mask. If no other face
// shows the motion to be unsafe, they are screened again in pieces of the motion, and the whole
// warp tests the vertices of those that remain.
#include "plugins/cert/common/device.cuh"
#include "plugins/cert/common/support_map.hpp"
#include "plugins/cert/variants.hpp"

namespace cert {
namespace {

// Whether screening is faster even if every motion comes close to contact. On an H100, a face's
// lookups cost as much as about ten pairs, and the undecided faces as much as three whole faces.
bool screening_pays(std::size_t vertices, std::size_t faces) {
  return vertices * faces >= 10 * faces + 3 * vertices;
}

// With fewer faces per thread, copying the map to shared memory costs more than it saves.
constexpr std::size_t min_staged_faces = 4;

// Two blocks per SM: three would limit a thread to 80 registers and cause spills.
constexpr unsigned resident_blocks = 2;
constexpr unsigned resident_warps = resident_blocks * block_threads / 32;

struct Plan {
  const Vec4* maps;
  unsigned lanes;
  unsigned max_vertices;
  unsigned rounds;  // a round is the queries that one block handles at once
};

__device__ Vec4 from_lane(Vec4 row, int lane) {
  const auto get = [lane](float value) { return __shfl_sync(whole_warp, value, lane); };
  return {{get(row.xyz.x), get(row.xyz.y), get(row.xyz.z)}, get(row.w)};
}

// Takes the face of each lane in `waiting` in turn, and divides its vertices among the warp.
// Returns whether this lane's face makes contact.
__device__ bool test_together(unsigned waiting, const Rows& own, const PreparedQuery& prepared,
                              const Vec4* vertices, const LaneGroup& group) {
  const unsigned me = threadIdx.x % 32;
  bool contact = false;
  while (waiting != 0) {
    const int lane = __ffs(waiting) - 1;
    waiting &= waiting - 1;
    const Rows rows{from_lane(own.b0, lane), from_lane(own.b1, lane), from_lane(own.b2, lane),
                    from_lane(own.b3, lane)};
    const float limit = __shfl_sync(whole_warp, prepared.query.limit, lane);
    const unsigned first = __shfl_sync(whole_warp, prepared.body.first, lane);
    const unsigned count = __shfl_sync(whole_warp, prepared.body.count, lane);
    if (__any_sync(whole_warp, any_contact(rows, limit, vertices + first, me, count, 32))) {
      contact |= me == static_cast<unsigned>(lane);
      waiting &= ~group.mask_around(lane);
    }
  }
  return contact;
}

// Tests the undecided faces against every vertex. Bit j of `undecided` stands for faces[j * lanes].
// Returns whether the group's query is unsafe.
__device__ bool resolve_undecided(unsigned undecided, bool unsafe, const Vec4* faces,
                                  const PreparedQuery& prepared, const Vec4* vertices,
                                  const LaneGroup& group, unsigned max_vertices, const Vec4* map) {
  while (true) {
    unsafe = group.any(unsafe);
    bool waits = undecided != 0 && !unsafe;
    unsigned waiting = __ballot_sync(whole_warp, waits);
    if (waiting == 0) return unsafe;
    Rows rows{};
    if (waits) rows = rows_of(prepared.query, faces[(__ffs(undecided) - 1) * group.lanes]);
    undecided &= undecided - 1;

    // For a lone face or a small body, testing the vertices is quicker.
    if (__popc(waiting) > 1 && max_vertices > 32) {
      Screening seen{.is_clear = true, .makes_contact = false};
      if (waits) seen = screen_in_pieces(rows, prepared.query.limit, map);
      unsafe = group.any(unsafe || seen.makes_contact);
      waits = !seen.is_clear && !unsafe;
      waiting = __ballot_sync(whole_warp, waits);
    }

    // Costs are in vertex tests. Broadcasting a face to the warp costs about three.
    if (__popc(waiting) * (max_vertices / 32 + 3) < max_vertices) {
      unsafe |= test_together(waiting, rows, prepared, vertices, group);
    } else if (waits) {
      unsafe = any_contact(rows, prepared.query.limit, vertices + prepared.body.first, 0,
                           prepared.body.count, 1);
    }
  }
}

__device__ void check_query(const Batch& batch, const Plan& plan, const LaneGroup& group,
                            const PreparedQuery& prepared, const Vec4* map) {
  const Vec4* const faces = batch.faces + prepared.polytope.first;
  bool unsafe = !prepared.query.is_usable();
  for (unsigned first = group.member;
       __any_sync(whole_warp, !unsafe && first < prepared.polytope.count);
       first += 32 * group.lanes) {
    unsigned undecided = 0;
    for (unsigned bit = 1, face = first; bit != 0 && face < prepared.polytope.count && !unsafe;
         bit <<= 1, face += group.lanes) {
      const Screening seen =
          screen(rows_of(prepared.query, faces[face]), prepared.query.limit, map);
      if (!seen.is_clear) undecided |= bit;
      unsafe = seen.makes_contact;
    }
    unsafe = resolve_undecided(undecided, unsafe, faces + first, prepared, batch.vertices, group,
                               plan.max_vertices, map);
  }
  if (group.writes) batch.safe[group.query] = unsafe ? 0 : 1;
}

// A block is one warp, so that a query with many undecided faces holds up no other warp.
__global__ void __launch_bounds__(32, resident_warps) check_by_support(Batch batch, Plan plan) {
  const LaneGroup group{plan.lanes, batch.motions.count, blockIdx.x};
  const PreparedQuery prepared = batch.prepare(group.query);
  check_query(batch, plan, group, prepared, plan.maps + prepared.motion.body * map_cells);
}

// The blocks are persistent, so each copies the map once, and a warp with no undecided faces starts
// its next queries without waiting for the other warps.
__global__ void __launch_bounds__(block_threads, resident_blocks)
    check_by_staged_support(Batch batch, Plan plan) {
  __shared__ Vec4 map[map_cells];
  for (unsigned i = 0; i < map_cells; i += block_threads) {
    map[i + threadIdx.x] = plan.maps[i + threadIdx.x];
  }
  __syncthreads();
  for (unsigned round = blockIdx.x; round < plan.rounds; round += gridDim.x) {
    const LaneGroup group{plan.lanes, batch.motions.count, round};
    check_query(batch, plan, group, batch.prepare(group.query), map);
  }
}

}  // namespace

gh::Launcher tuned(const CertOp& op, gh::Setup& setup) {
  const bool screens =
      setup.knob("always_screen") != 0 || screening_pays(op.vertices.largest(), op.faces.largest());
  if (op.queries == 0 || !screens) return batched(op, setup);
  const PackedPools pools{op, setup};
  const Batch batch = device_batch(op, setup, pools);
  const unsigned lanes = lanes_for(op, setup, 1024);
  const Plan plan{setup.upload(pools.support_maps()), lanes,
                  static_cast<unsigned>(op.vertices.largest()),
                  gh::blocks(op.queries * lanes, block_threads)};
  const bool is_staged = setup.knob("shared_map") != 0 && !op.vertices.has_ids() &&
                         op.faces.largest() >= min_staged_faces * plan.lanes;
  const auto kernel = is_staged ? check_by_staged_support : check_by_support;
  const unsigned threads = is_staged ? block_threads : 32;
  const auto wave = static_cast<unsigned>(resident_blocks * gh::multiprocessors());
  const unsigned blocks =
      is_staged ? std::min(plan.rounds, wave) : gh::blocks(op.queries * lanes, threads);
  return [=, name = op.name](gh::Launch& on) {
    const auto stage = on.stage(name);
    kernel<<<blocks, threads, 0, on.stream()>>>(batch, plan);
  };
}

}  // namespace cert
