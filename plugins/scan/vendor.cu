// The `cub` and `thrust` variants. Their temporary storage is allocated outside the timing. They
// are in one file because they instantiate the same kernels, which are slow to compile.
#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>

#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

#include "plugins/scan/variants.hpp"

namespace scan {
namespace {

// The operator that selects CUB's tunings for a sum.
#if CUB_VERSION >= 200800
using Plus = cuda::std::plus<>;
#else
using Plus = cub::Sum;
#endif

// CUB's look-back may chain every tile, and its smallest tile has 896 items. In its reduce, a
// thread adds its share serially, and there are at least 128 threads per SM. A further 128
// additions cover the work within a tile and the second pass of the reduce.
template <class T>
void declare_cub_depth(const ScanArgs<T>& args, const gh::Setup& setup) {
  const std::size_t per_addition = args.kind == Kind::reduce ? 128 * gh::multiprocessors() : 896;
  declare_depth(setup, args.n, 128 + args.n / per_addition);
}

// Before 2.8 CUB's scans count in 32 bits, and its inclusive scan has no init.
template <class T>
void require_cub_support([[maybe_unused]] const ScanArgs<T>& args) {
#if CUB_VERSION < 200800
  if (args.kind != Kind::reduce &&
      (args.n > INT32_MAX || (args.kind == Kind::inclusive && args.init != 0))) {
    throw gh::Unsupported{"this size or init needs CUB 2.8 or later"};
  }
#endif
}

// With null storage it only sets `bytes`.
template <class T, class Count>
cudaError_t call_cub(void* storage, std::size_t& bytes, const ScanArgs<T>& args, Count n,
                     cudaStream_t stream) {
  const auto [input, output, ignored, init, kind] = args;
  if (kind == Kind::reduce) {
    return cub::DeviceReduce::Reduce(storage, bytes, input, output, n, Plus{}, init, stream);
  }
  if (kind == Kind::exclusive) {
    return cub::DeviceScan::ExclusiveScan(storage, bytes, input, output, Plus{}, init, n, stream);
  }
#if CUB_VERSION >= 200800
  if (init != 0) {
    return cub::DeviceScan::InclusiveScanInit(storage, bytes, input, output, Plus{}, init, n,
                                              stream);
  }
#endif
  return cub::DeviceScan::InclusiveSum(storage, bytes, input, output, n, stream);
}

// Passes the count in 32 bits where it fits, because CUB is tuned for that.
template <class T>
void run_cub(void* storage, std::size_t& bytes, const ScanArgs<T>& args, cudaStream_t stream) {
  gh::check(args.n <= INT32_MAX
                ? call_cub(storage, bytes, args, static_cast<int>(args.n), stream)
                : call_cub(storage, bytes, args, static_cast<std::int64_t>(args.n), stream));
}

template <class T>
std::size_t prepare_cub(const ScanArgs<T>& args, const gh::Setup& setup) {
  require_cub_support(args);
  declare_cub_depth(args, setup);
  std::size_t bytes = 0;
  run_cub(nullptr, bytes, args, setup.stream());
  return bytes;
}

template <class T>
gh::Launcher cub_launcher(const ScanArgs<T>& args, const gh::Setup& setup) {
  const std::size_t bytes = prepare_cub(args, setup);
  char* storage = setup.scratch<char>(bytes);
  return [=](gh::Launch& on) {
    std::size_t size = bytes;
    run_cub(storage, size, args, on.stream());
  };
}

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
  return [=](gh::Launch& on) { run_thrust(allocator, args, on.stream()); };
}

}  // namespace

gh::Launcher set_up_cub(const Scan& scan, gh::Setup& setup) {
  return with_args(scan, setup, [&](const auto& args) { return cub_launcher(args, setup); });
}

gh::Launcher set_up_thrust(const Scan& scan, gh::Setup& setup) {
  return with_args(scan, setup, [&](const auto& args) { return thrust_launcher(args, setup); });
}

}  // namespace scan
