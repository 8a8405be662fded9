#include "harness/backend/host_limits.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <limits>

#include "harness/common/host_memory.hpp"

// The peak is that of the widest vector unit present, whatever the build targets.
#ifdef __x86_64__
#define GPUHARNESS_WIDEST_VECTORS __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define GPUHARNESS_WIDEST_VECTORS
#endif

namespace gpuharness {
namespace {

constexpr int rounds = 100'000;

// Enough independent chains to fill two vector pipes; few enough for the registers.
template <class T>
constexpr std::size_t chains = 512 / sizeof(T);

template <class T>
[[gnu::always_inline]] inline T multiply_add_chains(T factor) {
  std::array<T, chains<T>> values{};
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<T>(i);
  for (int round = 0; round < rounds; ++round) {
    for (T& value : values) value = value * factor + factor;
  }
  return *std::ranges::max_element(values);
}

GPUHARNESS_WIDEST_VECTORS float multiply_adds(float factor) { return multiply_add_chains(factor); }
GPUHARNESS_WIDEST_VECTORS double multiply_adds(double factor) {
  return multiply_add_chains(factor);
}

// The best of a few: on a CPU, other work only ever slows a run.
template <class Body>
double best_seconds(const Body& body) {
  double best = std::numeric_limits<double>::max();
  for (int run = 0; run < 5; ++run) {
    const double start = omp_get_wtime();
    body();
    best = std::min(best, omp_get_wtime() - start);
  }
  return best;
}

template <class T>
double peak_flops() {
  const double seconds = best_seconds([] {
#pragma omp parallel
    {
      volatile T opaque = T{0.5};
      opaque = multiply_adds(opaque);
    }
  });
  return 2.0 * rounds * chains<T> * omp_get_max_threads() / seconds;
}

}  // namespace

Limits measure_host_limits(std::size_t copy_bytes) {
  const HostMemory from{copy_bytes};
  const HostMemory to{copy_bytes};
  parallel_fill(from.bytes(), std::byte{0x5a});
  const double seconds = best_seconds([&] { parallel_copy(to.data(), from.bytes()); });
  Limits limits;
  limits.copy_bytes_per_s = 2 * static_cast<double>(copy_bytes) / seconds;
  limits.f32_flops_per_s = peak_flops<float>();
  limits.f64_flops_per_s = peak_flops<double>();
  return limits;
}

}  // namespace gpuharness
