// Layer normalisation of each row, in float32 or half precision:
// y = (x - mean) / sqrt(variance + epsilon) * weight + bias.
#include "gpuharness/plugin.hpp"

template <class T>
struct LayerNorm {
  explicit LayerNorm(gh::Problem& p)
      : m{p.size("m", 64, "rows", {1, 1 << 24})},
        n{p.size("n", 1000, "columns", {1, 1 << 24})},
        epsilon{static_cast<float>(p.real("epsilon", 1e-5, "added to the variance", {1e-12, 1}))},
        x{p.input<T>("x", {m, n}, {.values = gh::normal()})},
        weight{p.input<T>("weight", n, {.values = gh::uniform(0.5, 2)})},
        bias{p.input<T>("bias", n, {.values = gh::uniform(-1, 1)})},
        y{p.output<T>("y", {m, n})} {
    p.work({.bytes = 2 * sizeof(T) * (m + 1) * n, .items = m * n});
  }
  std::size_t m, n;
  float epsilon;
  gh::Input<T> x, weight, bias;
  gh::Output<T> y;
};

template <class T>
void reference(const LayerNorm<T>& op, gh::Reference& ref) {
  using Real = gh::Tracked<float>;
  gh::parallel_rows(op.m, [&](std::size_t row) {
    const auto x = ref[op.x].subspan(row * op.n, op.n);
    const Real mean = gh::mean(x);
    std::vector<Real> centred;
    for (const float item : x) centred.push_back(item - mean);
    const Real scale = rsqrt(gh::dot(centred, centred) / op.n + op.epsilon);
    for (std::size_t i = 0; i < op.n; ++i)
      ref.expect(op.y, row * op.n + i, centred[i] * scale * ref[op.weight][i] + ref[op.bias][i]);
  });
}

// The mean of the items so far, and the sum of their squared distances from it, by Welford's
// method. Unlike the mean of x^2 less the square of the mean, it survives a large mean.
struct Moments {
  float count = 0, mean = 0, squares = 0;

  GH_HOST_DEVICE void add(const Moments& other) {
    if (other.count == 0) return;
    const float share = other.count / (count + other.count), distance = other.mean - mean;
    squares += other.squares + distance * distance * count * share;
    mean += distance * share;
    count += other.count;
  }
};

template <class T>
void on_host(const LayerNorm<T>& op, gh::Launch& on) {
  gh::parallel_rows(op.m, [&](std::size_t row) {
    const T* x = on[op.x] + row * op.n;
    T* y = on[op.y] + row * op.n;
    Moments all;
    for (std::size_t i = 0; i < op.n; ++i) all.add({1, x[i], 0});
    const float scale = 1 / std::sqrt(all.squares / all.count + op.epsilon);
    for (std::size_t i = 0; i < op.n; ++i)
      y[i] = static_cast<T>((x[i] - all.mean) * scale * on[op.weight][i] + on[op.bias][i]);
  });
}

#ifdef __CUDACC__
#include <cuda_fp16.h>

__device__ float warp_sum(float x) {
  for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0U, x, step);
  return x;
}

// A warp reads its row once for the mean, and again for the variance.
template <class T>
__device__ Moments in_two_passes(const T* x, std::size_t n) {
  float sum = 0, squares = 0;
  for (std::size_t i = threadIdx.x; i < n; i += 32) sum += float{x[i]};
  const float count = static_cast<float>(n), mean = warp_sum(sum) / count;
  for (std::size_t i = threadIdx.x; i < n; i += 32)
    squares += (float{x[i]} - mean) * (float{x[i]} - mean);
  return {count, mean, warp_sum(squares)};
}

// One pass gives both. Each lane then merges its moments with those of the others.
template <class T>
__device__ Moments by_welford(const T* x, std::size_t n) {
  Moments all;
  for (std::size_t i = threadIdx.x; i < n; i += 32) all.add({1, x[i], 0});
  for (int step = 16; step > 0; step /= 2) {
    all.add({__shfl_xor_sync(~0U, all.count, step), __shfl_xor_sync(~0U, all.mean, step),
             __shfl_xor_sync(~0U, all.squares, step)});
  }
  return all;
}

template <bool is_fused, class T>
__global__ void normalise(const T* x, const T* weight, const T* bias, T* y, std::size_t n,
                          float epsilon) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  const Moments all = is_fused ? by_welford(x, n) : in_two_passes(x, n);
  const float scale = rsqrtf(all.squares / all.count + epsilon);
  for (std::size_t i = threadIdx.x; i < n; i += 32)
    y[i] = (float{x[i]} - all.mean) * scale * float{weight[i]} + float{bias[i]};
}

template <bool is_fused, class T>
void on_gpu(const LayerNorm<T>& op, gh::Launch& on) {
  normalise<is_fused><<<op.m, 32, 0, on.stream()>>>(gh::native(on[op.x]), gh::native(on[op.weight]),
                                                    gh::native(on[op.bias]), gh::native(on[op.y]),
                                                    op.n, op.epsilon);
}
#endif

template <class T>
void add(gh::Plugin& plugin, const char* name) {
  plugin.operation<LayerNorm<T>>(name, reference<T>)
      .summary("layer normalisation of each row, computed in float32")
      .cuda("two_pass", GH_IF_CUDA((on_gpu<false, T>)))
      .cuda("welford", GH_IF_CUDA((on_gpu<true, T>)))
      .host("host", on_host<T>);
}

GPUHARNESS_PLUGIN(plugin, "layer_norm") {
  add<float>(plugin, "f32");
  add<gh::Half>(plugin, "f16");
}
