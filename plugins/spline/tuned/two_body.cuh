// Two-body sums over sorted electrons. A warp keeps a cluster of 8 neighbours in registers, and
// each lane pairs them with one partner. A pair is evaluated by the electron in the later slot.
#pragma once

#include "plugins/spline/tuned/search.cuh"

namespace spline::tuned {

struct Cluster {
  __device__ Cluster(const Sorted& sorted, int item) {
    const int clusters = sorted.tiling.slots() / cluster_size;
    walker = item / clusters;
    first = item % clusters * cluster_size;
    spin = sorted.tiling.spin_of_tile(first / tile_size);
    const Site own = sorted.sites(walker)[first + lane() % cluster_size];
    BoundingBox bounds;
    if (own.tag >= 0) bounds.include(own.at);
    box = box_over_lanes(bounds, cluster_size);
    is_empty = __shfl_sync(all_lanes, own.tag, 0) < 0;
#pragma unroll
    for (int e = 0; e < cluster_size; ++e) at[e] = from_lane(own.at, e);
  }

  // Calls visit(partner) for the partners of one spin, tagged with their slots. If `once`, it stops
  // at the end of this cluster, so that each pair is visited once.
  template <bool once, int threads = search_threads, class Visit>
  __device__ void search(const Sorted& sorted, int partner_spin, const Knots& knots,
                         const Visit& visit) const {
    const auto& starts = sorted.tiling.first_tile;
    const int end = partner_spin == 0 ? starts[1] : starts[2];
    const Search range{walker, partner_spin == 0 ? 0 : starts[1],
                       once ? min(end, first / tile_size + 1) : end, box, knots.reach()};
    for_each_neighbour<threads>(
        sorted, range,
        [&](int, int slot) { return once && slot >= first + cluster_size ? -1 : slot; }, visit);
  }

  template <bool once>
  __device__ Pair pair(int e, const Site& partner) const {
    const int place = partner.tag - first;
    return Pair{at[e] - partner.at, once ? place < e : place != e};
  }

  std::size_t walker;
  int first;  // the cluster's first slot
  int spin;
  bool is_empty;
  Box box;
  Vec at[cluster_size];
};

__global__ void __launch_bounds__(search_threads, 6)
    two_body_sum_kernel(Sorted sorted, PackedTables tables, Batches batches, double* totals) {
  const Splines splines = tables.staged();
  batches.for_each([&](int item) {
    const Cluster cluster{sorted, item};
    if (cluster.is_empty) return;
    float sum = 0;
#pragma unroll 1
    for (int spin = 0; spin <= cluster.spin; ++spin) {
      const Knots knots = splines.knots[cluster.spin + spin];
      cluster.search<true>(sorted, spin, knots, [&](const Site& partner) {
#pragma unroll
        for (int e = 0; e < cluster_size; ++e) {
          sum += evaluate(knots, splines.cubics, cluster.pair<true>(e, partner).r).x;
        }
      });
    }
    sum = warp_sums<1>({sum});
    if (lane() == 0) atomicAdd(totals + cluster.walker, double{sum});
  });
}

__device__ inline void add_row(float4* row, Vec gradient, float laplacian) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  atomicAdd(row, float4{gradient.x, gradient.y, gradient.z, laplacian});
#else
  atomicAdd(&row->x, gradient.x);
  atomicAdd(&row->y, gradient.y);
  atomicAdd(&row->z, gradient.z);
  atomicAdd(&row->w, laplacian);
#endif
}

// Adds F and half of K to each slot's row. If `once`, a pair also adds to its partner's row.
template <bool once>
__global__ void __launch_bounds__(search_threads, 4)
    two_body_grad_lapl_kernel(Sorted sorted, PackedTables tables, Batches batches,
                              float4* all_rows) {
  const Splines splines = tables.staged();
  batches.for_each([&](int item) {
    const Cluster cluster{sorted, item};
    if (cluster.is_empty) return;
    float4* const rows = all_rows + cluster.walker * sorted.tiling.slots();
    std::array<float, 4 * cluster_size> sums{};
#pragma unroll 1
    for (int spin = 0; spin <= (once ? cluster.spin : 1); ++spin) {
      const Knots knots = splines.knots[cluster.spin + spin];
      cluster.search<once>(sorted, spin, knots, [&](const Site& partner) {
        Vec gradient{};
        float laplacian = 0;
#pragma unroll
        for (int e = 0; e < cluster_size; ++e) {
          const Pair pair = cluster.pair<once>(e, partner);
          const Vec u = taylor_terms(knots, splines.cubics, pair.r);
          const float du_over_r = knots.per_h * u.y * pair.per_r;
          const float half_laplacian = fmaf(knots.per_h * knots.per_h, u.z, du_over_r);
          sums[4 * e] += du_over_r * pair.d.x;
          sums[4 * e + 1] += du_over_r * pair.d.y;
          sums[4 * e + 2] += du_over_r * pair.d.z;
          sums[4 * e + 3] += half_laplacian;
          gradient = gradient - du_over_r * pair.d;
          laplacian += half_laplacian;
        }
        const float size =
            fabsf(gradient.x) + fabsf(gradient.y) + fabsf(gradient.z) + fabsf(laplacian);
        if (once && partner.tag >= 0 && size != 0) add_row(rows + partner.tag, gradient, laplacian);
      });
    }
    atomicAdd(reinterpret_cast<float*>(rows + cluster.first) + lane(), warp_sums(sums));
  });
}

// Puts the rows in the electrons' order and the caller's axes, with the sign of log psi.
__global__ void unsort_kernel(Sorted sorted, unsigned slots, const float4* rows, float4* output) {
  const unsigned slot = blockIdx.x * blockDim.x + threadIdx.x;
  if (slot >= slots) return;
  const int electron = sorted.all_sites[slot].tag;
  const float4 row = rows[slot];
  if (electron < 0) return;
  const Vec gradient = sorted.brick.from_brick_axes({-row.x, -row.y, -row.z});
  const std::size_t walker = slot / sorted.tiling.slots();
  output[walker * sorted.tiling.electrons() + electron] =
      float4{gradient.x, gradient.y, gradient.z, -2 * row.w};
}

// The two orders of a pair add up to twice one order, evaluated with half the difference of the two
// gradients.
__global__ void __launch_bounds__(DerivativeSums::threads)
    two_body_derivs_kernel(Sorted sorted, const Knots* all_knots, Batches batches,
                           const float* gradients, int coefficients, double* totals) {
  const DerivativeSums bins{coefficients};
  batches.for_each([&](int item) {
    const Cluster cluster{sorted, item};
    if (cluster.is_empty) return;
    const auto half_gradient = [&](int slot) {
      const int electron = max(sorted.sites(cluster.walker)[max(slot, 0)].tag, 0);
      return 0.5f * sorted.brick.to_brick_axes(
                        load(gradients, cluster.walker * sorted.tiling.electrons() + electron));
    };
    const Vec own = half_gradient(cluster.first + lane() % cluster_size);
#pragma unroll 1
    for (int spin = 0; spin <= cluster.spin; ++spin) {
      const Knots knots = all_knots[cluster.spin + spin];
      cluster.search<true, DerivativeSums::threads>(sorted, spin, knots, [&](const Site& partner) {
        const Vec other = half_gradient(partner.tag);
#pragma unroll
        for (int e = 0; e < cluster_size; ++e) {
          add_derivatives(knots, cluster.pair<true>(e, partner), from_lane(own, e) - other, bins);
        }
      });
      bins.flush(totals + (3 * cluster.walker + cluster.spin + spin) * 2 * coefficients, 2);
    }
  });
}

}  // namespace spline::tuned
