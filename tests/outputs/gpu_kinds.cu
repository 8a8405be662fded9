// Adds a GPU variant to the operations of kinds.cpp. They use what only a GPU has: the order of its
// atomics, and its own conversions. The parameter "fault" has the same meaning as on the host.
#include <cuda_fp8.h>

#include "gpuharness/plugin.hpp"
#include "tests/support/in_threads.cuh"

namespace {

template <class Work>
gh::Launcher launcher(std::size_t count, Work work) {
  return [=](gh::Launch& on) { test::launch_in_threads(count, work, 128, on.stream()); };
}

struct DoubleRows {
  __device__ void operator()(std::size_t i) const {
    if (i % 1024 < width) y[i] = 2 * x[i];
  }

  const float* x;
  float* y;
  std::size_t width;
};

gh::Launcher pitched(gh::Setup& setup) {
  const auto x = setup.input<float>("x");
  const std::string fault = setup.text("fault");
  std::size_t width = fault == "writes_padding" ? 1024 : 1000;
  if (fault == "loses_tail") width = 992;
  return launcher(x.count, DoubleRows{setup[x], setup[setup.output<float>("y")], width});
}

struct KeepPositive {
  __device__ void operator()(std::size_t i) const {
    if (x[i] <= 0) return;
    const std::uint32_t place = atomicAdd(kept, 1);
    if (place > 0 || !skips_one) y[place] = x[i] / 3;
  }

  const float* x;
  float* y;
  std::uint32_t* kept;
  bool skips_one;
};

gh::Launcher compact(gh::Setup& setup) {
  const auto x = setup.input<float>("x");
  const KeepPositive work{setup[x], setup[setup.output<float>("y")],
                          setup[setup.output<std::uint32_t>("kept")],
                          setup.text("fault") == "skips_one"};
  return [=, clears_tail = setup.text("fault") == "clears_tail"](gh::Launch& on) {
    gh::check(cudaMemsetAsync(work.kept, 0, sizeof *work.kept, on.stream()));
    if (clears_tail) gh::check(cudaMemsetAsync(work.y, 0, x.count * sizeof(float), on.stream()));
    launcher(x.count, work)(on);
  };
}

// Each element finds its own rank in its row. Of two that tie, the later comes first.
struct RankInRow {
  __device__ void operator()(std::size_t i) const {
    const std::size_t row = i / n;
    std::size_t rank = 0;
    for (std::size_t j = row * n; j < (row + 1) * n; ++j)
      rank += x[j] > x[i] || (x[j] == x[i] && j > i) ? 1 : 0;
    if (rank >= k) return;
    values[row * k + rank] = x[i];
    indices[row * k + (separates ? k - 1 - rank : rank)] = static_cast<std::int32_t>(i % n);
  }

  const float* x;
  float* values;
  std::int32_t* indices;
  std::size_t n;
  std::size_t k;
  bool separates;
};

gh::Launcher top_k(gh::Setup& setup) {
  const auto x = setup.input<float>("x");
  return launcher(x.count,
                  RankInRow{setup[x], setup[setup.output<float>("values")],
                            setup[setup.output<std::int32_t>("indices")], setup.input_shape("x")[1],
                            setup.output_shape("values")[1], setup.text("fault") == "separates"});
}

struct ToInt8 {
  __device__ void operator()(std::size_t i) const {
    const int whole = truncates ? __float2int_rz(x[i] / 8) : __float2int_rn(x[i] / 8);
    q[i] = static_cast<std::int8_t>(min(max(whole, -128), 127));
  }

  const float* x;
  std::int8_t* q;
  bool truncates;
};

gh::Launcher quantise(gh::Setup& setup) {
  const auto x = setup.input<float>("x");
  return launcher(x.count, ToInt8{setup[x], setup[setup.output<std::int8_t>("q")],
                                  setup.text("fault") == "truncates"});
}

template <class Fp8>
struct ScaleMasked {
  __device__ void operator()(std::size_t i) const {
    const float value = static_cast<float>(x[i]) * (mask[i] ? 300.0F : 1.0F);
    y[i] = Fp8{value};
    if (is_one_step_off && i == 5) y[i].__x ^= 1;
    positive[i] = value > 0 ? yes : 0;
  }

  const Fp8* x;
  const bool* mask;
  Fp8* y;
  std::uint8_t* positive;
  bool is_one_step_off;
  std::uint8_t yes;
};

template <class T>
gh::Launcher masked(gh::Setup& setup) {
  const auto x = setup.input<T>("x");
  const std::string fault = setup.text("fault");
  return launcher(
      x.count,
      ScaleMasked<gh::Native<T>>{
          gh::native(setup[x]), setup[setup.input<bool>("mask")],
          gh::native(setup[setup.output<T>("y")]),
          reinterpret_cast<std::uint8_t*>(setup[setup.output<bool>("positive")]),
          fault == "one_step_off", fault == "writes_255" ? std::uint8_t{255} : std::uint8_t{1}});
}

}  // namespace

GPUHARNESS_PLUGIN(plugin, "gpu_kinds") {
  plugin.extend("kinds/pitched").cuda("cuda", pitched);
  plugin.extend("kinds/pitched_in_place").cuda("cuda", pitched);
  plugin.extend("kinds/compact").cuda("cuda", compact);
  plugin.extend("kinds/top_k").cuda("cuda", top_k);
  plugin.extend("kinds/quantise").cuda("cuda", quantise);
  plugin.extend("kinds/e4m3").cuda("cuda", masked<gh::E4M3>);
  plugin.extend("kinds/e5m2").cuda("cuda", masked<gh::E5M2>);
}
