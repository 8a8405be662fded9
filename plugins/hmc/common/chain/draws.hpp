// A chain's random numbers, from a counter-based generator. Each is a function of the seed, the
// iteration, its purpose and an index, so the host and the GPU can draw them in any order.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "gpuharness/cuda.hpp"
#include "gpuharness/philox.hpp"

namespace hmc {

enum class Purpose : std::uint8_t { momenta, scalar_momenta, steps, acceptance, gibbs };

struct DrawKey {
  std::uint64_t seed;
  unsigned iteration;
};

class Draws {
 public:
  GH_HOST_DEVICE Draws(DrawKey key, Purpose purpose, unsigned index = 0)
      : key_{static_cast<unsigned>(key.seed), static_cast<unsigned>(key.seed >> 32)},
        counter_{0, index, key.iteration, static_cast<unsigned>(purpose)} {}

  GH_HOST_DEVICE std::array<std::uint32_t, 4> words() {
    ++counter_[0];
    return gh::philox(counter_, key_);
  }

  // Uniform in (0, 1).
  GH_HOST_DEVICE double uniform() { return (words()[0] + 0.5) * 0x1p-32; }

  // A standard normal, by the Box-Muller method.
  GH_HOST_DEVICE double normal() {
    const double radius = sqrt(-2 * log(uniform()));
    return radius * cos(6.283185307179586 * uniform());
  }

  // A Gamma variate with unit rate and a shape of at least 1, by Marsaglia and Tsang's method. Over
  // 95% of the attempts succeed, so the limit of 100 is not reached in practice.
  GH_HOST_DEVICE double gamma(double shape) {
    const double d = shape - 1.0 / 3;
    for (int attempt = 0; attempt < 100; ++attempt) {
      const double x = normal();
      const double root = 1 + x / sqrt(9 * d);
      const double v = root * root * root;
      if (v > 0 && log(uniform()) < x * x / 2 + d * (1 - v + log(v))) return d * v;
    }
    return d;
  }

  // Counts the arrivals of a unit-rate process.
  unsigned poisson(double mean) {
    unsigned count = 0;
    double time = -log(uniform());
    for (; time < mean; ++count) time -= log(uniform());
    return count;
  }

 private:
  std::array<std::uint32_t, 2> key_;
  std::array<std::uint32_t, 4> counter_;
};

// Each item writes four standard normals, a quarter of the array apart.
struct DrawMomenta {
  [[nodiscard]] constexpr unsigned items() const { return (count + 3) / 4; }

  GH_HOST_DEVICE void operator()(unsigned item) const {
    const std::array<std::uint32_t, 4> bits = Draws{key, Purpose::momenta, item}.words();
    for (unsigned pair = 0; pair < 4; pair += 2) {
      const float radius = sqrtf(-2 * logf((static_cast<float>(bits[pair]) + 0.5F) * 0x1p-32F));
      const float angle = static_cast<float>(bits[pair + 1]) * (6.283185307F * 0x1p-32F);
      const unsigned first = item + pair * items();
      if (first < count) out[first] = radius * cosf(angle);
      if (first + items() < count) out[first + items()] = radius * sinf(angle);
    }
  }

  DrawKey key;
  unsigned count;
  float* out;
};

struct DrawScalarMomenta {
  GH_HOST_DEVICE void operator()(unsigned i) const {
    out[i] = sqrtf(mass[i]) * static_cast<float>(Draws{key, Purpose::scalar_momenta, i}.normal());
  }

  DrawKey key;
  const float* mass;
  float* out;
};

}  // namespace hmc
