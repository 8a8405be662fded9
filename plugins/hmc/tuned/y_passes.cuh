// The passes along y, between the columns and the rows. Neighbouring threads access one line in the
// columns, but neighbouring lines in the rows. So the exchange through shared memory also does the
// transposition.
#pragma once

#include "plugins/hmc/tuned/layout.cuh"

namespace hmc::pruned {

template <class S>
struct YLines {
  using Y = typename S::Y;
  static constexpr unsigned threads = y_block_lines * Y::threads;
  static constexpr unsigned shared_values = y_block_lines * Y::pitch;

  // Calls body(y, at), where at(j) is the thread's wave j in the columns.
  template <class Body>
  __device__ void with_waves(const Body& body) const {
    const unsigned own = threadIdx.x / Y::threads;
    const Y y{shared + own * Y::pitch, pass.y_twiddles, threadIdx.x % Y::threads};
    const unsigned line = block * y_block_lines + own;
    if (line >= pass.y_lines<S>() || !Y::has_waves(y.t)) return;
    const unsigned plane = line / S::half_x;
    Complex* const first =
        pass.columns + pass.column<S>(plane / pass.kept.z, line % S::half_x, plane % pass.kept.z);
    const unsigned band_pitch = pass.column<S>(0, S::half_x, 0);
    body(y, [&](unsigned j) -> Complex& {
      const unsigned ky = y.t + j * Y::wave_threads;
      return first[S::band_of(ky) * band_pitch + S::line_of(ky)];
    });
  }

  // Calls body(y, if_kept), where if_kept(j, use) hands `use` the thread's site j in the rows.
  template <class Body>
  __device__ void with_sites(const Body& body) const {
    const unsigned own = threadIdx.x % y_block_lines;
    const Y y{shared + own * Y::pitch, pass.y_twiddles, threadIdx.x / y_block_lines};
    const unsigned line = block * y_block_lines + own;
    if (line >= pass.y_lines<S>() || !Y::has_sites(y.t)) return;
    body(y, [&](unsigned j, const auto& use) {
      const unsigned site = y.t + j * Y::site_threads;
      if (site < pass.kept.y) use(pass.rows[site * pass.row_pitch<S>() + line]);
    });
  }

  const Pass& pass;
  unsigned block;
  Complex* shared;
};

template <class S>
__global__ void __launch_bounds__(YLines<S>::threads, 4) y_forward(Pass pass) {
  using Y = typename S::Y;
  __shared__ Complex shared[YLines<S>::shared_values];
  wait_for_earlier_kernels();
  const YLines<S> lines{pass, blockIdx.x, shared};
  lines.with_sites([](const Y& y, const auto& if_kept) {
    typename Y::Sites values{};
#pragma unroll
    for (unsigned j = 0; j < values.size(); ++j)
      if_kept(j, [&](const Complex& value) { values[j] = value; });
    y.begin_forward(values);
  });
  __syncthreads();
  if (threadIdx.x < pass.kept.y) {
    discard(pass.rows + threadIdx.x * pass.row_pitch<S>() + blockIdx.x * y_block_lines);
  }
  lines.with_waves([](const Y& y, const auto& at) {
    const auto values = y.end_forward();
#pragma unroll
    for (unsigned j = 0; j < values.size(); ++j) at(j) = values[j];
  });
}

// The blocks run in reverse order, so that they start with the data that the z pass left in the L2.
template <class S>
__global__ void __launch_bounds__(YLines<S>::threads, 4) y_inverse(Pass pass) {
  using Y = typename S::Y;
  __shared__ Complex shared[YLines<S>::shared_values];
  wait_for_earlier_kernels();
  const YLines<S> lines{pass, gridDim.x - 1 - blockIdx.x, shared};
  lines.with_waves([](const Y& y, const auto& at) {
    typename Y::Waves values;
#pragma unroll
    for (unsigned j = 0; j < values.size(); ++j) values[j] = load_streaming(&at(j));
    y.begin_inverse(values);
  });
  __syncthreads();
  lines.with_sites([](const Y& y, const auto& if_kept) {
    const auto values = y.end_inverse();
#pragma unroll
    for (unsigned j = 0; j < values.size(); ++j)
      if_kept(j, [&](Complex& value) { value = values[j]; });
  });
}

}  // namespace hmc::pruned
