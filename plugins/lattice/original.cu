// The published conversion kernel. It reads and writes each real once, which is the minimum
// traffic.
#include "plugins/lattice/variants.hpp"

namespace lattice {
namespace {

// As in the published kernel, there is one thread per site, in a grid-stride loop over the reals.
// The index has 64 bits, since a large field has more than 2^31 reals.
template <class R>
__global__ void convert_striding(const typename R::From* __restrict__ x,
                                 typename R::To* __restrict__ y, std::size_t count) {
  const std::size_t stride = std::size_t{gridDim.x} * block_threads;
  for (std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x; i < count;
       i += stride) {
    R::apply(x[i], y[i]);
  }
}

}  // namespace

template <class R>
void launch_original(const Arrays<R>& arrays, gh::Launch& on) {
  const auto stage = on.stage(arrays.name);
  convert_striding<R><<<gh::blocks(arrays.sites, block_threads), block_threads, 0, on.stream()>>>(
      on[arrays.input], on[arrays.output], arrays.input.count);
}

template void launch_original(const Arrays<Narrow>&, gh::Launch&);
template void launch_original(const Arrays<Widen>&, gh::Launch&);
template void launch_original(const Arrays<AddNarrowed>&, gh::Launch&);
template void launch_original(const Arrays<AddWidened>&, gh::Launch&);

}  // namespace lattice
