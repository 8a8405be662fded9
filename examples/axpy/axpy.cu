// y = 3x + y: a complete plugin.
#include "gpuharness/plugin.hpp"

struct Axpy {
  explicit Axpy(gh::Problem& p)
      : n{p.size("n", 1 << 20)}, x{p.input<float>("x", n)}, y{p.inout<float>("y", n)} {
    p.work({.bytes = 12 * n, .flops = 2 * n});
  }
  std::size_t n;
  gh::Input<float> x;
  gh::InOut<float> y;
};

void reference(const Axpy& op, gh::Reference& ref) {
  for (std::size_t i = 0; i < op.n; ++i) {
    const gh::Tracked<float> x = ref[op.x][i];  // it carries the error that float may have
    ref.expect(op.y, i, 3 * x + ref[op.y][i]);
  }
}

#ifdef __CUDACC__
__global__ void axpy(const float* x, float* y, std::size_t n) {
  const std::size_t i = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < n) y[i] += 3 * x[i];
}

void on_gpu(const Axpy& op, gh::Launch& on) {
  if (op.n > 0) axpy<<<gh::blocks(op.n, 256), 256, 0, on.stream()>>>(on[op.x], on[op.y], op.n);
}
#endif

void on_host(const Axpy& op, gh::Launch& on) {
  gh::parallel_for(op.n, [x = on[op.x], y = on[op.y]](std::size_t i) { y[i] += 3 * x[i]; });
}

GPUHARNESS_PLUGIN(plugin, "axpy") {
  plugin.operation<Axpy>("axpy", reference).cuda("gpu", GH_IF_CUDA(on_gpu)).host("host", on_host);
}
