// A loop over all cores when the plugin is built with OpenMP, and a plain loop otherwise.
#pragma once

#include <algorithm>
#include <cstddef>

namespace gh {

// Calls body(begin, end) for consecutive ranges of `grain` items. The body must not throw.
template <class Body>
void parallel_ranges(std::size_t count, std::size_t grain, const Body& body) {
#ifdef _OPENMP
#pragma omp parallel for schedule(static) if (count > grain)
#endif
  for (std::size_t begin = 0; begin < count; begin += grain) {
    body(begin, std::min(begin + grain, count));
  }
}

// Calls body(i) for every i below `count`. The body must not throw.
template <class Body>
void parallel_for(std::size_t count, const Body& body) {
  parallel_ranges(count, 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

}  // namespace gh
