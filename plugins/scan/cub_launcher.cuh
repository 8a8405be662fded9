// Calls whichever CUB is on the include path. Its temporary storage is allocated outside the
// timing.
#pragma once

#include <cstdint>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>
#include <string>

#include "plugins/scan/variants.hpp"

namespace scan {

// The name of the stage, which puts the version into the results.
inline std::string cub_version() {
  return "CUB " + std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) +
         "." + std::to_string(CUB_SUBMINOR_VERSION);
}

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
  return [=, name = cub_version()](gh::Launch& on) {
    const auto stage = on.stage(name.c_str());
    std::size_t size = bytes;
    run_cub(storage, size, args, on.stream());
  };
}

}  // namespace scan
