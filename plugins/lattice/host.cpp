// The conversions on the CPU's cores.
#include "gpuharness/parallel.hpp"
#include "plugins/lattice/variants.hpp"

namespace lattice {

template <class R>
void launch_host(const Arrays<R>& arrays, gh::Launch& on) {
  const auto* x = on[arrays.input];
  auto* y = on[arrays.output];
  const auto stage = on.stage(arrays.name);
  gh::parallel_for(arrays.input.count, [=](std::size_t i) { R::apply(x[i], y[i]); });
}

template void launch_host(const Arrays<Narrow>&, gh::Launch&);
template void launch_host(const Arrays<Widen>&, gh::Launch&);
template void launch_host(const Arrays<AddNarrowed>&, gh::Launch&);
template void launch_host(const Arrays<AddWidened>&, gh::Launch&);

}  // namespace lattice
