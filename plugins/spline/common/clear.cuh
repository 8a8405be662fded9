// Zeroes the totals that a launch adds to.
#pragma once

#include "gpuharness/launch.hpp"

namespace spline {

template <class T>
void clear(T* items, std::size_t count, gh::Launch& on) {
  gh::check(cudaMemsetAsync(items, 0, count * sizeof(T), on.stream()));
}

}  // namespace spline
