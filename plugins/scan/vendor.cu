// The `cub` and `thrust` variants. Their temporary storage is allocated outside the timing. They
// are in one file because they instantiate the same kernels, which are slow to compile.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include "plugins/scan/cub_launcher.cuh"

namespace scan {
namespace {

// Allocates Thrust's temporary storage from the case's scratch memory.
struct ScratchAllocator {
  using value_type = char;

  char* allocate(std::size_t bytes) {
    const std::size_t rounded = gh::ceil_div(bytes, 256) * 256;
    if (rounded > left) throw std::runtime_error{"Thrust wants more scratch than was set aside"};
    left -= rounded;
    next += rounded;
    return next - rounded;
  }
  void deallocate(char* /*memory*/, std::size_t /*bytes*/) {}

  char* next;
  std::size_t left;
};

template <class T>
void run_thrust(ScratchAllocator allocator, const ScanArgs<T>& args, cudaStream_t stream) {
  const auto policy = thrust::cuda::par_nosync(allocator).on(stream);
  const auto [input, output, n, init, kind] = args;
  if (kind == Kind::reduce) {
    const T total = thrust::reduce(policy, input, input + n, init, Plus{});
    gh::check(cudaMemcpyAsync(output, &total, sizeof total, cudaMemcpyHostToDevice, stream));
  } else if (kind == Kind::exclusive) {
    thrust::exclusive_scan(policy, input, input + n, output, init, Plus{});
#if CUB_VERSION >= 200800
  } else if (init != 0) {
    thrust::inclusive_scan(policy, input, input + n, output, init, Plus{});
#endif
  } else {
    thrust::inclusive_scan(policy, input, input + n, output, Plus{});
  }
}

// Thrust cannot be asked how much storage it needs. It calls CUB, perhaps with another tuning, so
// it gets four times CUB's storage.
template <class T>
gh::Launcher thrust_launcher(const ScanArgs<T>& args, const gh::Setup& setup) {
  const std::size_t bytes = 4 * prepare_cub(args, setup) + (64 << 10);
  const ScratchAllocator allocator{setup.scratch<char>(bytes), bytes};
  return [=, name = cub_version()](gh::Launch& on) {
    const auto stage = on.stage(name.c_str());
    run_thrust(allocator, args, on.stream());
  };
}

}  // namespace

gh::Launcher set_up_cub(const Scan& scan, gh::Setup& setup) {
  return with_args(scan, setup, [&](const auto& args) { return cub_launcher(args, setup); });
}

gh::Launcher set_up_thrust(const Scan& scan, gh::Setup& setup) {
  return with_args(scan, setup, [&](const auto& args) { return thrust_launcher(args, setup); });
}

}  // namespace scan
