// Tables that a set-up leaves on the device.
#pragma once

#include <algorithm>
#include <vector>

#include "gpuharness/launch.hpp"

namespace spline {

template <class T>
const T* upload(gh::Setup& setup, const std::vector<T>& items) {
  T* const copy = setup.state<T>(std::max<std::size_t>(items.size(), 1));
  if (items.empty()) return copy;
  gh::check(cudaMemcpyAsync(copy, items.data(), items.size() * sizeof(T), cudaMemcpyHostToDevice,
                            setup.stream()));
  gh::check(cudaStreamSynchronize(setup.stream()));
  return copy;
}

template <class T>
void clear(T* items, std::size_t count, gh::Launch& on) {
  gh::check(cudaMemsetAsync(items, 0, count * sizeof(T), on.stream()));
}

}  // namespace spline
