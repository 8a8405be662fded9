// The Device that runs functors on a CUDA stream. totals.hpp describes the interface.
#pragma once

#include <memory>
#include <vector>

#include "plugins/hmc/common/device/totals.hpp"
#include "plugins/hmc/common/device/vendor_libraries.hpp"

namespace hmc {

template <class Functor>
__global__ void __launch_bounds__(block_items) each_item(Functor functor, unsigned items) {
  const unsigned item = blockIdx.x * block_items + threadIdx.x;
  if (item < items) functor(item);
}

// Only lane 0 gets the sum.
__device__ inline double warp_sum(double value) {
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(~0U, value, distance);
  return value;
}

// Sums `width` values over the block. Thread j gets the sum of value j.
template <unsigned width, unsigned threads = block_items>
__device__ double block_sum(Sums<width> sums) {
  static_assert(threads % 32 == 0);
  constexpr unsigned warps = threads / 32;
  __shared__ double of_warp[width][warps];
#pragma unroll
  for (unsigned j = 0; j < width; ++j) {
    sums[j] = warp_sum(sums[j]);
    if (threadIdx.x % 32 == 0) of_warp[j][threadIdx.x / 32] = sums[j];
  }
  __syncthreads();
  double total = 0;
  if (threadIdx.x < width) {
    for (unsigned warp = 0; warp < warps; ++warp) total += of_warp[threadIdx.x][warp];
  }
  return total;
}

template <unsigned width, class Functor>
__global__ void __launch_bounds__(block_items) sum_blocks(Functor functor, Totals<width> totals) {
  const unsigned item = blockIdx.x * block_items + threadIdx.x;
  const double total =
      block_sum<width>(item < totals.items ? functor(blockIdx.y, item) : Sums<width>{});
  if (threadIdx.x < width) {
    totals.partials[(blockIdx.y * width + threadIdx.x) * totals.blocks + blockIdx.x] = total;
  }
}

template <unsigned width>
__global__ void __launch_bounds__(block_items) sum_partials(Totals<width> totals) {
  Sums<1> own{};
#pragma unroll 8
  for (unsigned block = threadIdx.x; block < totals.blocks; block += block_items) {
    own[0] += totals.partials[blockIdx.x * totals.blocks + block];
  }
  const double total = block_sum<1>(own);
  if (threadIdx.x == 0) totals.values[blockIdx.x] = total;
}

class CudaDevice {
 public:
  // Unnormalised real transforms of a stack. The inverse destroys its input.
  class Transforms {
   public:
    Transforms(const gh::Setup& setup, const Sizes& sizes)
        : forward_{setup, FftPlan::Kind::from_real, sizes.grid, sizes.fields},
          inverse_{setup, FftPlan::Kind::to_real, sizes.grid, sizes.fields} {}

    void forward(const CudaDevice& device, const float* stack, Complex* spectra) const {
      device.stage("r2c", [&] { forward_.forward(device.stream(), stack, spectra); });
    }

    void inverse(const CudaDevice& device, Complex* spectra, float* stack) const {
      device.stage("c2r", [&] { inverse_.inverse(device.stream(), spectra, stack); });
    }

   private:
    FftPlan forward_;
    FftPlan inverse_;
  };

  explicit CudaDevice(const gh::Launch& on) : on_{&on}, stream_{on.stream()} {}

  template <class T>
  static T* upload(const gh::Setup& setup, const std::vector<T>& values) {
    return setup.upload(values);
  }

  // Captures the work that body(device) queues as a CUDA graph, and returns a function that replays
  // it.
  template <class Body>
  static auto record(const Body& body) {
    const auto main = make_stream();
    const auto side = make_stream();
    const auto event = make<cudaEvent_t>(cudaEventDestroy, [](cudaEvent_t* handle) {
      return cudaEventCreateWithFlags(handle, cudaEventDisableTiming);
    });
    gh::check(cudaStreamBeginCapture(main.get(), cudaStreamCaptureModeRelaxed));
    body(CudaDevice{main.get(), side.get(), event.get()});
    const auto graph = make<cudaGraph_t>(cudaGraphDestroy, [&](cudaGraph_t* handle) {
      return cudaStreamEndCapture(main.get(), handle);
    });
    const auto runnable = make<cudaGraphExec_t>(cudaGraphExecDestroy, [&](cudaGraphExec_t* handle) {
      return cudaGraphInstantiate(handle, graph.get(), 0);
    });
    return [runnable](const CudaDevice& device) {
      device.stage("graph", [&] { gh::check(cudaGraphLaunch(runnable.get(), device.stream())); });
    };
  }

  [[nodiscard]] cudaStream_t stream() const { return stream_; }

  template <class Body>
  void stage(const char* name, const Body& body) const {
    in_stage(on_, name, body);
  }

  template <class Functor>
  void each(const char* name, unsigned items, const Functor& functor) const {
    if (items == 0) return;
    stage(name, [&] {
      each_item<<<gh::blocks(items, block_items), block_items, 0, stream_>>>(functor, items);
    });
  }

  template <unsigned width, class Functor>
  void sum(const char* name, const Totals<width>& totals, const Functor& functor) const {
    stage(name, [&] {
      sum_blocks<<<dim3(totals.blocks, totals.rows), block_items, 0, stream_>>>(functor, totals);
      if (totals.blocks > 1) sum_partials<<<totals.rows * width, block_items, 0, stream_>>>(totals);
    });
  }

  template <class T>
  void zero(T* items, std::size_t count) const {
    stage("copy", [&] { gh::check(cudaMemsetAsync(items, 0, count * sizeof(T), stream_)); });
  }

  template <class T>
  void copy(T* to, const T* from, std::size_t count) const {
    stage("copy", [&] {
      gh::check(cudaMemcpyAsync(to, from, count * sizeof(T), cudaMemcpyDefault, stream_));
    });
  }

  // In a graph, `side` and `main` are parallel branches.
  template <class Side, class Main>
  void in_parallel(const Side& side, const Main& main) const {
    if (side_stream_ == nullptr) {
      side(*this);
      return main(*this);
    }
    order(stream_, side_stream_);
    side(CudaDevice{side_stream_, nullptr, nullptr});
    main(*this);
    order(side_stream_, stream_);
  }

 private:
  CudaDevice(cudaStream_t stream, cudaStream_t side_stream, cudaEvent_t event)
      : stream_{stream}, side_stream_{side_stream}, event_{event} {}

  template <class Handle, class Create>
  static std::shared_ptr<std::remove_pointer_t<Handle>> make(cudaError_t (*destroy)(Handle),
                                                             const Create& create) {
    Handle handle = nullptr;
    gh::check(create(&handle));
    return {handle, destroy};
  }

  static std::shared_ptr<CUstream_st> make_stream() {
    return make<cudaStream_t>(cudaStreamDestroy, [](cudaStream_t* handle) {
      return cudaStreamCreateWithFlags(handle, cudaStreamNonBlocking);
    });
  }

  void order(cudaStream_t first, cudaStream_t then) const {
    gh::check(cudaEventRecord(event_, first));
    gh::check(cudaStreamWaitEvent(then, event_, 0));
  }

  const gh::Launch* on_ = nullptr;
  cudaStream_t stream_;
  cudaStream_t side_stream_ = nullptr;
  cudaEvent_t event_ = nullptr;
};

}  // namespace hmc
