// A kernel for scripts/timer_check, whose time is set by its build. Each thread takes ROUNDS
// dependent steps of a linear congruential generator.
#include "gpuharness/plugin.hpp"

struct Chain {
  explicit Chain(gh::Problem& p)
      : x{p.input<std::uint32_t>("x", threads)}, y{p.output<std::uint32_t>("y", threads)} {}
  static constexpr unsigned threads = 4096;
  static constexpr std::uint32_t factor = 1664525;
  gh::Input<std::uint32_t> x;
  gh::Output<std::uint32_t> y;
};

// ROUNDS steps of x -> factor x + 1 are one step of x -> scale x + offset.
void reference(const Chain& op, gh::Reference& ref) {
  std::uint32_t scale = 1;
  std::uint32_t offset = 0;
  for (int round = 0; round < ROUNDS; ++round) {
    offset += scale;
    scale *= Chain::factor;
  }
  for (unsigned i = 0; i < Chain::threads; ++i)
    ref.expect_bits(op.y, i, scale * ref[op.x][i] + offset);
}

__global__ void chain(const std::uint32_t* x, std::uint32_t* y, std::uint32_t factor) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  std::uint32_t value = x[i];
#pragma unroll 20
  for (int round = 0; round < ROUNDS; ++round)
    asm volatile("mad.lo.u32 %0, %0, %1, 1;" : "+r"(value) : "r"(factor));
  y[i] = value;
}

void launch(const Chain& op, gh::Launch& on) {
  chain<<<Chain::threads / 64, 64, 0, on.stream()>>>(on[op.x], on[op.y], Chain::factor);
}

GPUHARNESS_PLUGIN(plugin, "trial") {
  plugin.operation<Chain>("chain", reference).cuda("gpu", launch);
}
