// Ratios at quadrature points. Both kernels evaluate the old position once for many points.
#pragma once

#include "plugins/spline/common/ion_lists.hpp"
#include "plugins/spline/tuned/search.cuh"

namespace spline::tuned {

struct Quadratures {
  const float* electrons;
  std::size_t n;
  const int* jobs;
  int per_job;
  const float* points;
  float* ratios;

  // Point q of a job. For q beyond the last point, returns the electron's own position.
  __device__ Vec point(std::size_t job, int q) const {
    return q < per_job ? load(points, job * per_job + q)
                       : load(electrons, jobs[2 * job] * n + jobs[2 * job + 1]);
  }
};

// A warp keeps 12 points of a job and their sums in registers, and searches around their bounding
// box.
__global__ void __launch_bounds__(search_threads, 4)
    two_body_nl_ratio_kernel(Sorted sorted, PackedTables tables, Batches batches,
                             Quadratures rule) {
  constexpr int width = 12;
  const Splines splines = tables.staged();
  batches.for_each([&](std::size_t job) {
    const std::size_t walker = rule.jobs[2 * job];
    const int electron = rule.jobs[2 * job + 1];
    const Vec from = sorted.brick.place(rule.point(job, rule.per_job));
    for (int first = 0; first < rule.per_job; first += width) {
      const int own_point = lane() % 16 < width ? first + lane() % 16 : rule.per_job;
      const Vec own = sorted.brick.place(rule.point(job, own_point), from);
      const Box box = box_over_lanes({lower(own, from), upper(own, from)}, 16);
      Vec to[width];
#pragma unroll
      for (int q = 0; q < width; ++q) to[q] = from_lane(own, q);

      std::array<float, 16> changes{};
#pragma unroll 1
      for (int spin = 0; spin < 2; ++spin) {
        const Knots knots = splines.knots[sorted.tiling.spin_of(electron) + spin];
        const auto& starts = sorted.tiling.first_tile;
        const Search search{walker, spin == 0 ? 0 : starts[1], spin == 0 ? starts[1] : starts[2],
                            box, knots.reach()};
        const auto others = [&](int index, int) { return index == electron ? -1 : index; };
        for_each_neighbour(sorted, search, others, [&](const Site& partner) {
          const auto u = [&](Vec y) {
            return evaluate(knots, splines.cubics, Pair{y - partner.at}.r).x;
          };
          const float before = u(from);
#pragma unroll
          for (int q = 0; q < width; ++q) changes[q] += u(to[q]) - before;
        });
      }
      const float change = warp_sums(changes);
      const int q = lane() / 2;
      if (lane() % 2 == 0 && q < width && first + q < rule.per_job) {
        rule.ratios[job * rule.per_job + first + q] *= expf(-change);
      }
    }
  });
}

inline constexpr int point_threads = 256;

// One thread per point, and one more for each job's old position.
__global__ void __launch_bounds__(point_threads)
    one_body_nl_ratio_kernel(Brick brick, IonLists ions, PackedTables tables, std::size_t jobs,
                             Quadratures rule) {
  __shared__ float values[point_threads];
  const int width = rule.per_job + 1;
  const int per_block = point_threads / width;
  const int q = threadIdx.x % width;
  const int local_job = threadIdx.x / width;
  const std::size_t job = std::size_t{blockIdx.x} * per_block + local_job;
  const bool exists = local_job < per_block && job < jobs;
  const Vec point = exists ? brick.place(rule.point(job, q)) : Vec{};
  const Splines splines = tables.staged();
  if (exists) values[threadIdx.x] = ions.field(splines, point).value;
  __syncthreads();
  if (!exists || q == rule.per_job) return;
  const float before = values[threadIdx.x - q + rule.per_job];
  rule.ratios[job * rule.per_job + q] *= expf(before - values[threadIdx.x]);
}

}  // namespace spline::tuned
