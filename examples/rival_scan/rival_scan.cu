// Variants for the built-in scan/exclusive_sum, which supplies the inputs and the reference. They
// take 32-bit integers, and add them as unsigned so that overflow is defined.
#include <numeric>

#include "gpuharness/plugin.hpp"

gh::Launcher set_up_serial(gh::Setup& setup) {
  const auto x = setup.input<std::int32_t>("input");  // any other dtype skips the case
  const auto y = setup.output<std::int32_t>("output");
  const auto init = static_cast<unsigned>(setup.integer("init"));
  return [=](gh::Launch& on) {
    std::exclusive_scan(on[x], on[x] + x.count, on[y], init, std::plus<unsigned>{});
  };
}

#ifdef __CUDACC__
// Each warp owns a run of items. It totals the run, and in a second pass scans it from the sum of
// the earlier totals. Moves 12n bytes, where a single pass moves 8n.
template <bool scans>
__global__ void sweep(const int* x, int* y, std::size_t n, std::size_t run, unsigned init,
                      unsigned* totals) {
  const auto inclusive = [](unsigned value) {
    for (unsigned step = 1; step < 32; step *= 2) {
      const unsigned before = __shfl_up_sync(~0U, value, step);
      if (threadIdx.x >= step) value += before;
    }
    return value;
  };
  unsigned carry = scans && threadIdx.x == 0 ? init : 0;
  for (unsigned other = threadIdx.x; scans && other < blockIdx.x; other += 32) {
    carry += totals[other];
  }
  carry = __shfl_sync(~0U, inclusive(carry), 31);
  for (std::size_t row = 0; row < run; row += 32) {
    const std::size_t i = blockIdx.x * run + row + threadIdx.x;
    const unsigned item = i < n ? x[i] : 0;
    const unsigned sum = carry + inclusive(item);
    if (scans && i < n) y[i] = static_cast<int>(sum - item);
    carry = __shfl_sync(~0U, sum, 31);
  }
  if (!scans && threadIdx.x == 0) totals[blockIdx.x] = carry;
}

gh::Launcher set_up_two_pass(gh::Setup& setup) {
  const auto x = setup.input<std::int32_t>("input");
  const auto y = setup.output<std::int32_t>("output");
  const auto init = static_cast<unsigned>(setup.integer("init"));
  const unsigned warps = gh::blocks(32 * gh::multiprocessors(), 1);
  const std::size_t run = 32 * gh::ceil_div(x.count, 32 * warps);
  unsigned* const totals = setup.scratch<unsigned>(warps);
  return [=](gh::Launch& on) {
    sweep<false><<<warps, 32, 0, on.stream()>>>(on[x], on[y], x.count, run, init, totals);
    sweep<true><<<warps, 32, 0, on.stream()>>>(on[x], on[y], x.count, run, init, totals);
  };
}
#endif

GPUHARNESS_PLUGIN(plugin, "rival_scan") {
  plugin.extend("scan/exclusive_sum")
      .cuda("two_pass", GH_IF_CUDA(set_up_two_pass))
      .host("serial", set_up_serial);
}
