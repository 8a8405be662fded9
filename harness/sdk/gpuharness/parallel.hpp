// A loop over all cores when the plugin is built with OpenMP, and a plain loop otherwise.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>

namespace gh {

// Calls body(begin, end) for consecutive ranges of `grain` items. If some throw, one of their
// exceptions is passed on once all have run.
template <class Body>
void parallel_ranges(std::size_t count, std::size_t grain, const Body& body) {
  std::atomic_flag has_failed;
  std::exception_ptr failure;
#ifdef _OPENMP
#pragma omp parallel for schedule(static) if (count > grain)
#endif
  for (std::size_t begin = 0; begin < count; begin += grain) {
    try {
      body(begin, std::min(begin + grain, count));
    } catch (...) {
      if (!has_failed.test_and_set()) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

// Calls body(i) for every i below `count`.
template <class Body>
void parallel_for(std::size_t count, const Body& body) {
  parallel_ranges(count, 4096, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) body(i);
  });
}

// As parallel_for, where one call is enough work for a core, as a row of a matrix is.
template <class Body>
void parallel_rows(std::size_t count, const Body& body) {
  parallel_ranges(count, 1, [&](std::size_t row, std::size_t /*end*/) { body(row); });
}

}  // namespace gh
