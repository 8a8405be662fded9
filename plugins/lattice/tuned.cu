// Converts the field in memory order, with vector accesses. It reads and writes each real once,
// which is the minimum traffic.
#include <cstdint>

#include "plugins/lattice/variants.hpp"

namespace lattice {
namespace {

template <class T, int width>
struct alignas(width * sizeof(T)) Reals {
  T values[width];
};

// Widening writes twice as much as it reads, and small reads between the writes make DRAM switch
// direction often. So one bulk prefetch, 2 MiB ahead, fetches a whole block's input.
template <int block_reals>
__device__ void prefetch_ahead(const float* x, std::size_t count) {
#if __CUDA_ARCH__ >= 900
  const std::size_t first = std::size_t{blockIdx.x} * block_reals + (1 << 19);
  if (threadIdx.x != 0 || first + block_reals > count) return;
  const std::uintptr_t aligned = reinterpret_cast<std::uintptr_t>(x + first) / 16 * 16;
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(aligned), "n"(block_reals * 4));
#endif
}

// A thread converts `width` reals and exits, so memory is accessed in order. With a width of two,
// each access to doubles is 16 bytes, and each access of a warp covers whole sectors.
template <class R, int width>
__global__ void convert_in_order(const typename R::From* __restrict__ x,
                                 typename R::To* __restrict__ y, std::size_t count) {
  using From = typename R::From;
  using To = typename R::To;
  if constexpr (sizeof(From) < sizeof(To)) prefetch_ahead<width * block_threads>(x, count);

  const std::size_t first = (std::size_t{blockIdx.x} * block_threads + threadIdx.x) * width;
  if (first + width <= count) {
    const auto from = *reinterpret_cast<const Reals<From, width>*>(x + first);
    auto* const target = reinterpret_cast<Reals<To, width>*>(y + first);
    Reals<To, width> to;
    if constexpr (R::adds) to = *target;
    for (int j = 0; j < width; ++j) R::apply(from.values[j], to.values[j]);
    *target = to;
  } else if (first < count) {
    R::apply(x[first], y[first]);
  }
}

template <class T>
bool is_pair_aligned(const T* reals) {
  return reinterpret_cast<std::uintptr_t>(reals) % (2 * sizeof(T)) == 0;
}

}  // namespace

template <class R>
void launch_tuned(const Arrays<R>& arrays, gh::Launch& on) {
  const std::size_t count = arrays.input.count;
  if (count == 0) return;
  const bool in_pairs = is_pair_aligned(on[arrays.input]) && is_pair_aligned(on[arrays.output]);
  const auto kernel = in_pairs ? convert_in_order<R, 2> : convert_in_order<R, 1>;
  const auto stage = on.stage(arrays.name);
  kernel<<<gh::blocks(count, (in_pairs ? 2 : 1) * block_threads), block_threads, 0, on.stream()>>>(
      on[arrays.input], on[arrays.output], count);
}

template void launch_tuned(const Arrays<Narrow>&, gh::Launch&);
template void launch_tuned(const Arrays<Widen>&, gh::Launch&);
template void launch_tuned(const Arrays<AddNarrowed>&, gh::Launch&);
template void launch_tuned(const Arrays<AddWidened>&, gh::Launch&);

}  // namespace lattice
