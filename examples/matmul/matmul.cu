// C = AB for row-major matrices of float32 or half precision, summed in float32, against cuBLAS.
#include "gpuharness/plugin.hpp"

template <class T>
struct Product {
  explicit Product(gh::Problem& p)
      : m{p.size("m", 256, "rows of A and C", {1, 1 << 16})},
        n{p.size("n", 256, "columns of B and C", {1, 1 << 16})},
        k{p.size("k", 256, "columns of A, and rows of B", {1, 1 << 16})},
        a{p.input<T>("a", {m, k}, {.values = gh::normal()})},
        b{p.input<T>("b", {k, n}, {.values = gh::normal()})},
        c{p.output<T>("c", {m, n})} {
    // Tensor cores can pass the float32 peak that the fraction of the limit refers to.
    p.work({.bytes = sizeof(T) * (m * k + k * n + m * n),
            .flops = 2 * m * n * k,
            .nominal = sizeof(T) == 2});
  }
  std::size_t m, n, k;
  gh::Input<T> a, b;
  gh::Output<T> c;
};

// gh::dot allows any order of addition in float32. It allows for tensor cores in the variants that
// declare them, and holds the others to plain float32.
template <class T>
void reference(const Product<T>& op, gh::Reference& ref) {
  gh::parallel_for(op.m * op.n, [&](std::size_t i) {
    const auto row = ref[op.a].subspan(i / op.n * op.k, op.k);
    ref.expect(op.c, i, gh::dot(row, ref[op.b].subspan(i % op.n), {.stride = op.n}));
  });
}

template <class T>
void on_host(const Product<T>& op, gh::Launch& on) {
  gh::parallel_for(op.m * op.n, [&, a = on[op.a], b = on[op.b], c = on[op.c]](std::size_t i) {
    float sum = 0;
    for (std::size_t j = 0; j < op.k; ++j) sum += a[i / op.n * op.k + j] * b[j * op.n + i % op.n];
    c[i] = static_cast<T>(sum);
  });
}

#ifdef __CUDACC__
#include <cublas_v2.h>

#include "tensor_cores.cuh"

constexpr unsigned tile = 32;

// A block stages square tiles of A and B in shared memory, and each thread sums one element of C.
template <class T>
__global__ void tiled(const T* a, const T* b, T* c, std::size_t m, std::size_t n, std::size_t k) {
  __shared__ float rows[tile][tile], columns[tile][tile];
  const unsigned x = threadIdx.x, y = threadIdx.y;
  const std::size_t row = blockIdx.y * tile + y, column = blockIdx.x * tile + x;
  float sum = 0;
  for (std::size_t first = 0; first < k; first += tile) {
    rows[y][x] = row < m && first + x < k ? static_cast<float>(a[row * k + first + x]) : 0;
    columns[y][x] =
        column < n && first + y < k ? static_cast<float>(b[(first + y) * n + column]) : 0;
    __syncthreads();
    for (unsigned j = 0; j < tile; ++j) sum += rows[y][j] * columns[j][x];
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}

template <class T>
void launch_tiled(const Product<T>& op, gh::Launch& on) {
  const dim3 grid{gh::blocks(op.n, tile), gh::blocks(op.m, tile)};
  tiled<<<grid, dim3{tile, tile}, 0, on.stream()>>>(gh::native(on[op.a]), gh::native(on[op.b]),
                                                    gh::native(on[op.c]), op.m, op.n, op.k);
}

template <class T>
void launch_tensor_cores(const Product<T>& op, gh::Launch& on) {
  multiply_on_tensor_cores(gh::native(on[op.a]), gh::native(on[op.b]), gh::native(on[op.c]), op.m,
                           op.n, op.k, on.stream());
}

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error{cublasGetStatusString(status)};
}

template <class T>
gh::Launcher set_up_cublas(const Product<T>& op, gh::Setup& setup) {
  cublasHandle_t made = nullptr;
  check(cublasCreate(&made));
  const std::shared_ptr<cublasContext> handle{made, cublasDestroy};
  constexpr std::size_t workspace = 32 << 20;
  check(cublasSetStream(made, setup.stream()));
  check(cublasSetWorkspace(made, setup.scratch<char>(workspace), workspace));
  // Otherwise cuBLAS may add partial sums in half precision, which is another job.
  check(cublasSetMathMode(made, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  return [=](gh::Launch& on) {
    const cudaDataType type = sizeof(T) == 2 ? CUDA_R_16F : CUDA_R_32F;
    const int m = static_cast<int>(op.m), n = static_cast<int>(op.n), k = static_cast<int>(op.k);
    const float one = 1, zero = 0;
    // cuBLAS is column-major, so it is given the transposes: C' = B'A'.
    check(cublasGemmEx(handle.get(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, on[op.b], type, n,
                       on[op.a], type, k, &zero, on[op.c], type, n, CUBLAS_COMPUTE_32F,
                       CUBLAS_GEMM_DEFAULT));
  };
}
#endif

template <class T>
void add(gh::Plugin& plugin, const char* name) {
  // cuBLAS takes tensor cores for half precision, but not TF32 for float32 unless it is asked to.
  constexpr bool is_half = sizeof(T) == 2;
  const gh::Arithmetic of_cublas{.tensor_cores = is_half ? gh::Format::f16 : gh::Format::none};
  const gh::Arithmetic of_wmma{.tensor_cores = is_half ? gh::Format::f16 : gh::Format::tf32};
  plugin.operation<Product<T>>(name, reference<T>)
      .summary("C = AB, summed in float32")
      .cuda("cublas", GH_IF_CUDA(set_up_cublas<T>), {.vendor = true, .arithmetic = of_cublas})
      .cuda("tiled", GH_IF_CUDA(launch_tiled<T>))
      .cuda("tensor_cores", GH_IF_CUDA(launch_tensor_cores<T>), {.arithmetic = of_wmma})
      .host("host", on_host<T>);
}

GPUHARNESS_PLUGIN(plugin, "matmul") {
  add<float>(plugin, "f32");
  add<gh::Half>(plugin, "f16");
}
