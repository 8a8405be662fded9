// Launches that queue 20 µs of work in the ways that a timer could miss.
#include <chrono>
#include <thread>

#include "gpuharness/plugin.hpp"

namespace {

struct Marker {
  explicit Marker(gh::Problem& p) : y{p.output<std::uint8_t>("y", p.size("n", 1))} {}
  gh::Output<std::uint8_t> y;
};

__global__ void spin_and_mark(std::uint64_t nanoseconds, std::uint8_t* y) {
  std::uint64_t start;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  if (y != nullptr) *y = 7;
  for (std::uint64_t now = start; now - start < nanoseconds;)
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
}

void spin(int microseconds, std::uint8_t* y, cudaStream_t stream) {
  spin_and_mark<<<1, 1, 0, stream>>>(1000 * microseconds, y);
}

void CUDART_CB sleep_on_host(void* /*unused*/) {
  std::this_thread::sleep_for(std::chrono::microseconds{200});
}

void kernel(const Marker& op, gh::Launch& on) {
  if (op.y.count > 0) spin(20, on[op.y], on.stream());
}

void stages(const Marker& op, gh::Launch& on) {
  for (const char* name : {"first", "second"}) {
    const auto stage = on.stage(name);
    spin(10, on[op.y], on.stream());
  }
}

void between_memset_and_copy(const Marker& op, gh::Launch& on, std::uint8_t* scratch) {
  gh::check(cudaMemsetAsync(scratch, 0, 1, on.stream()));
  spin(20, scratch, on.stream());
  gh::check(cudaMemcpyAsync(on[op.y], scratch, 1, cudaMemcpyDeviceToDevice, on.stream()));
}

gh::Launcher copies(const Marker& op, gh::Setup& setup) {
  return [=, scratch = setup.scratch<std::uint8_t>(1)](gh::Launch& on) {
    between_memset_and_copy(op, on, scratch);
  };
}

void host_function(const Marker& op, gh::Launch& on) {
  kernel(op, on);
  gh::check(cudaLaunchHostFunc(on.stream(), sleep_on_host, nullptr));
}

void slow_call(const Marker& op, gh::Launch& on) {
  sleep_on_host(nullptr);
  kernel(op, on);
}

void waits(const Marker& op, gh::Launch& on) {
  kernel(op, on);
  gh::check(cudaStreamSynchronize(on.stream()));
  sleep_on_host(nullptr);
}

void other_thread(const Marker& op, gh::Launch& on) {
  int device = 0;
  gh::check(cudaGetDevice(&device));
  std::thread{[&] {
    cudaSetDevice(device);
    kernel(op, on);
  }}.join();
}

gh::Launcher side_stream(const Marker& op, gh::Setup& /*setup*/) {
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  gh::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  gh::check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  const std::shared_ptr<CUstream_st> side{stream, cudaStreamDestroy};
  const std::shared_ptr<CUevent_st> signal{event, cudaEventDestroy};
  return [=](gh::Launch& on) {
    gh::check(cudaEventRecord(signal.get(), on.stream()));
    gh::check(cudaStreamWaitEvent(side.get(), signal.get()));
    spin(20, on[op.y], side.get());
    gh::check(cudaEventRecord(signal.get(), side.get()));
    gh::check(cudaStreamWaitEvent(on.stream(), signal.get()));
  };
}

template <bool ends_on_host>
gh::Launcher graph(const Marker& op, gh::Setup& setup) {
  cudaGraph_t recorded = nullptr;
  cudaGraphExec_t made = nullptr;
  gh::check(cudaStreamBeginCapture(setup.stream(), cudaStreamCaptureModeRelaxed));
  for (int twice = 0; twice < 2; ++twice) spin(10, setup[op.y], setup.stream());
  if (ends_on_host) gh::check(cudaLaunchHostFunc(setup.stream(), sleep_on_host, nullptr));
  gh::check(cudaStreamEndCapture(setup.stream(), &recorded));
  gh::check(cudaGraphInstantiate(&made, recorded));
  gh::check(cudaGraphDestroy(recorded));
  const std::shared_ptr<CUgraphExec_st> owner{made, cudaGraphExecDestroy};
  return [=](gh::Launch& on) { gh::check(cudaGraphLaunch(owner.get(), on.stream())); };
}

void reference(const Marker& op, gh::Reference& ref) {
  if (op.y.count > 0) ref.expect_bits(op.y, 0, std::uint8_t{7});
}

}  // namespace

GPUHARNESS_PLUGIN(plugin, "launch_shapes") {
  plugin.operation<Marker>("mark", reference)
      .cuda("kernel", kernel)
      .cuda("stages", stages)
      .cuda("copies", copies)
      .cuda("side_stream", side_stream)
      .cuda("other_thread", other_thread)
      .cuda("graph", graph<false>)
      .cuda("slow_call", slow_call)
      .cuda("host_function", host_function)
      .cuda("host_node", graph<true>)
      .cuda("waits", waits);
}
