// The softmax of each row, in float32 or bfloat16. The reference is the formula, with no tolerance.
#include "gpuharness/plugin.hpp"

template <class T>
struct Softmax {
  explicit Softmax(gh::Problem& p)
      : m{p.size("m", 64, "rows", {1, 1 << 24})},
        n{p.size("n", 1000, "columns", {1, 1 << 24})},
        x{p.input<T>("x", {m, n}, {.values = gh::normal()})},
        y{p.output<T>("y", {m, n})} {
    p.work({.bytes = 2 * sizeof(T) * m * n, .items = m * n});
  }
  std::size_t m, n;
  gh::Input<T> x;
  gh::Output<T> y;
};

template <class T>
void reference(const Softmax<T>& op, gh::Reference& ref) {
  using Real = gh::Tracked<float>;
  gh::parallel_rows(op.m, [&](std::size_t row) {
    const auto x = ref[op.x].subspan(row * op.n, op.n);
    const float top = *std::max_element(x.begin(), x.end());
    std::vector<Real> terms;
    for (const float item : x) terms.push_back(exp(Real{item} - top));
    const Real total = gh::sum(terms);
    for (std::size_t i = 0; i < op.n; ++i) ref.expect(op.y, row * op.n + i, terms[i] / total);
  });
}

template <class T>
void on_host(const Softmax<T>& op, gh::Launch& on) {
  gh::parallel_rows(op.m, [&](std::size_t row) {
    const T* x = on[op.x] + row * op.n;
    T* y = on[op.y] + row * op.n;
    const float top = *std::max_element(x, x + op.n);
    float total = 0;
    for (std::size_t i = 0; i < op.n; ++i) total += std::exp(x[i] - top);
    for (std::size_t i = 0; i < op.n; ++i) y[i] = static_cast<T>(std::exp(x[i] - top) / total);
  });
}

constexpr gh::TemplateKnob<1, 2, 4, 8> unroll{"unroll", 4, "items that a thread loads at once"};

#ifdef __CUDACC__
#include <cuda_bf16.h>

__device__ float warp_max(float x) {
  for (int step = 16; step > 0; step /= 2) x = fmaxf(x, __shfl_xor_sync(~0U, x, step));
  return x;
}

__device__ float warp_sum(float x) {
  for (int step = 16; step > 0; step /= 2) x += __shfl_xor_sync(~0U, x, step);
  return x;
}

// A warp reads its row three times: for the maximum, for the sum, and for the result.
template <class T>
__global__ void three_pass(const T* x, T* y, std::size_t n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  float top = -INFINITY, total = 0;
  for (std::size_t i = threadIdx.x; i < n; i += 32) top = fmaxf(top, x[i]);
  top = warp_max(top);
  for (std::size_t i = threadIdx.x; i < n; i += 32) total += expf(float{x[i]} - top);
  total = warp_sum(total);
  for (std::size_t i = threadIdx.x; i < n; i += 32) y[i] = expf(float{x[i]} - top) / total;
}

// One pass finds both the maximum and the sum: when the maximum rises, the sum so far is rescaled.
template <int items, class T>
__global__ void online(const T* x, T* y, std::size_t n) {
  x += blockIdx.x * n;
  y += blockIdx.x * n;
  float top = -FLT_MAX, total = 0;
  for (std::size_t first = threadIdx.x; first < n; first += 32 * items) {
    float loaded[items], new_top = top;
    for (int k = 0; k < items; ++k) {
      loaded[k] = first + 32 * k < n ? float{x[first + 32 * k]} : -INFINITY;
      new_top = fmaxf(new_top, loaded[k]);
    }
    total *= __expf(top - new_top);
    top = new_top;
    for (const float item : loaded) total += __expf(item - top);
  }
  const float row_top = warp_max(top);
  const float scale = 1 / warp_sum(total * __expf(top - row_top));
  for (std::size_t i = threadIdx.x; i < n; i += 32) y[i] = __expf(float{x[i]} - row_top) * scale;
}

template <class T>
void launch_three_pass(const Softmax<T>& op, gh::Launch& on) {
  three_pass<<<op.m, 32, 0, on.stream()>>>(gh::native(on[op.x]), gh::native(on[op.y]), op.n);
}

template <class T>
gh::Launcher set_up_online(const Softmax<T>& op, gh::Setup& setup) {
  const auto instance = [](auto items) { return &online<items, gh::Native<T>>; };
  const auto kernel = gh::with_knobs(setup, instance, unroll);
  return [=](gh::Launch& on) {
    kernel<<<op.m, 32, 0, on.stream()>>>(gh::native(on[op.x]), gh::native(on[op.y]), op.n);
  };
}
#endif

template <class T>
void add(gh::Plugin& plugin, const char* name) {
  plugin.operation<Softmax<T>>(name, reference<T>)
      .summary("the softmax of each row, computed in float32")
      .cuda("three_pass", GH_IF_CUDA(launch_three_pass<T>))
      .cuda("online", GH_IF_CUDA(set_up_online<T>),
            {.arithmetic = {.fast_math = true}, .knobs = {unroll}})
      .host("host", on_host<T>);
}

GPUHARNESS_PLUGIN(plugin, "softmax") {
  add<float>(plugin, "f32");
  add<gh::BFloat16>(plugin, "bf16");
}
