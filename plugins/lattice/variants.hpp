// The launch function of each variant.
#pragma once

#include "gpuharness/launch.hpp"
#include "plugins/lattice/common/conversion.hpp"

namespace lattice {

template <class R>
void launch_original(const Arrays<R>& arrays, gh::Launch& on);

template <class R>
void launch_tuned(const Arrays<R>& arrays, gh::Launch& on);

template <class R>
void launch_host(const Arrays<R>& arrays, gh::Launch& on);

}  // namespace lattice
