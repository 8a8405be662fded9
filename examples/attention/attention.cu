// Causal attention, softmax(QK' / sqrt(d)) V, in float32 or half precision, with heads of d = 64.
#include "gpuharness/plugin.hpp"

constexpr std::size_t d = 64;
constexpr float scale = 0.125F;

template <class T>
struct Attention {
  explicit Attention(gh::Problem& p)
      : heads{p.size("heads", 2, "of all sequences in the batch", {1, 1 << 12})},
        n{p.size("n", 128, "tokens in a sequence", {1, 1 << 17})},
        q{p.input<T>("q", {heads, n, d}, {.values = gh::normal()})},
        k{p.input<T>("k", {heads, n, d}, {.values = gh::normal()})},
        v{p.input<T>("v", {heads, n, d}, {.values = gh::normal()})},
        out{p.output<T>("out", {heads, n, d})} {
    p.work({.bytes = 4 * sizeof(T) * heads * n * d, .flops = 2 * heads * n * (n + 1) * d});
  }
  std::size_t heads, n;
  gh::Input<T> q, k, v;
  gh::Output<T> out;
};

// Any shift gives the same softmax, so the maximum is taken as a plain number, without its error.
template <class T>
void reference(const Attention<T>& op, gh::Reference& ref) {
  using Real = gh::Tracked<float>;
  gh::parallel_rows(op.heads * op.n, [&](std::size_t query) {
    const std::size_t first = query / op.n * op.n;
    std::vector<Real> p;
    for (std::size_t key = first; key <= query; ++key)
      p.push_back(scale * gh::dot(ref[op.q].subspan(query * d, d), ref[op.k].subspan(key * d)));
    const double top = gh::maximum(p).value();
    for (Real& item : p) item = exp(item - top);
    const Real total = gh::sum(p);
    for (Real& item : p) item /= total;
    for (std::size_t i = 0; i < d; ++i)
      ref.expect(op.out, query * d + i,
                 gh::dot(p, ref[op.v].subspan(first * d + i), {.stride = d}));
  });
}

// The online softmax: when the maximum rises, the sums so far are rescaled.
template <class T>
void on_host(const Attention<T>& op, gh::Launch& on) {
  gh::parallel_rows(
      op.heads * op.n, [&, q = on[op.q], k = on[op.k], v = on[op.v]](std::size_t query) {
        float top = -INFINITY, total = 0;
        std::array<float, d> sums{};
        for (std::size_t key = query / op.n * op.n; key <= query; ++key) {
          float score = 0;
          for (std::size_t i = 0; i < d; ++i) score += scale * q[query * d + i] * k[key * d + i];
          const float new_top = std::max(top, score);
          const float rescale = std::exp(top - new_top), weight = std::exp(score - new_top);
          top = new_top;
          total = total * rescale + weight;
          for (std::size_t i = 0; i < d; ++i) sums[i] = sums[i] * rescale + weight * v[key * d + i];
        }
        for (std::size_t i = 0; i < d; ++i)
          on[op.out][query * d + i] = static_cast<T>(sums[i] / total);
      });
}

#ifdef __CUDACC__
#include <cuda_fp16.h>

// A warp serves one query. Each lane holds two of the 64 items of a vector.
template <class T>
__device__ float2 load(const T* vectors, std::size_t index) {
  return {vectors[index * d + threadIdx.x], vectors[index * d + threadIdx.x + 32]};
}

template <class T>
__device__ void store(T* vectors, std::size_t index, float2 sums, float total) {
  vectors[index * d + threadIdx.x] = sums.x / total;
  vectors[index * d + threadIdx.x + 32] = sums.y / total;
}

__device__ float score_of(float2 query, float2 key) {
  float sum = query.x * key.x + query.y * key.y;
  for (int step = 16; step > 0; step /= 2) sum += __shfl_xor_sync(~0U, sum, step);
  return scale * sum;
}

// The scores are computed twice: for their maximum, and for the weights.
template <class T>
__global__ void two_pass(const T* q, const T* k, const T* v, T* out, std::size_t n) {
  const std::size_t last = blockIdx.x, first = last / n * n;
  const float2 query = load(q, last);
  float top = -INFINITY, total = 0;
  for (std::size_t key = first; key <= last; ++key) top = fmaxf(top, score_of(query, load(k, key)));
  float2 sums{};
  for (std::size_t key = first; key <= last; ++key) {
    const float weight = expf(score_of(query, load(k, key)) - top);
    const float2 value = load(v, key);
    total += weight;
    sums = {sums.x + weight * value.x, sums.y + weight * value.y};
  }
  store(out, last, sums, total);
}

// One pass over the keys, as on the host.
template <class T>
__global__ void online(const T* q, const T* k, const T* v, T* out, std::size_t n) {
  const std::size_t last = blockIdx.x;
  const float2 query = load(q, last);
  float top = -INFINITY, total = 0;
  float2 sums{};
  for (std::size_t key = last / n * n; key <= last; ++key) {
    const float score = score_of(query, load(k, key)), new_top = fmaxf(top, score);
    const float rescale = __expf(top - new_top), weight = __expf(score - new_top);
    const float2 value = load(v, key);
    top = new_top;
    total = total * rescale + weight;
    sums = {sums.x * rescale + weight * value.x, sums.y * rescale + weight * value.y};
  }
  store(out, last, sums, total);
}

template <bool is_online, class T>
void on_gpu(const Attention<T>& op, gh::Launch& on) {
  const auto kernel = is_online ? &online<gh::Native<T>> : &two_pass<gh::Native<T>>;
  kernel<<<op.heads * op.n, 32, 0, on.stream()>>>(gh::native(on[op.q]), gh::native(on[op.k]),
                                                  gh::native(on[op.v]), gh::native(on[op.out]),
                                                  op.n);
}
#endif

template <class T>
void add(gh::Plugin& plugin, const char* name) {
  plugin.operation<Attention<T>>(name, reference<T>)
      .summary("causal attention, computed in float32")
      .cuda("two_pass", GH_IF_CUDA((on_gpu<false, T>)))
      .cuda("online", GH_IF_CUDA((on_gpu<true, T>)), {.arithmetic = {.fast_math = true}})
      .host("host", on_host<T>);
}

GPUHARNESS_PLUGIN(plugin, "attention") {
  add<float>(plugin, "f32");
  add<gh::Half>(plugin, "f16");
}
