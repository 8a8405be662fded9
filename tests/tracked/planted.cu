// Adds each planted fault to the examples' operations, as the variants host_FAULT and cuda_FAULT.
#include "gpuharness/plugin.hpp"
#include "tests/tracked/planted.hpp"

#ifdef __CUDACC__
#include "examples/matmul/tensor_cores.cuh"
#include "tests/support/in_threads.cuh"
#endif

namespace planted {
namespace {

template <class Work>
struct Calls {
  Work work;
  std::size_t count;
};

// The problem by name.
template <class T>
struct Arguments {
  using E = Element<T>;
  const gh::Setup& setup;
  Steps steps;

  const E* in(const char* name) const {
    return reinterpret_cast<const E*>(setup[setup.input<T>(name)]);
  }
  E* out(const char* name) const { return reinterpret_cast<E*>(setup[setup.output<T>(name)]); }
  std::size_t size(const char* name) const { return setup.integer(name); }

  [[nodiscard]] Calls<Softmax<E>> softmax() const {
    return {{steps, in("x"), out("y"), size("n")}, size("m")};
  }

  [[nodiscard]] Calls<LayerNorm<E>> layer_norm() const {
    const auto epsilon = static_cast<float>(setup.real("epsilon"));
    return {{steps, in("x"), in("weight"), in("bias"), out("y"), size("n"), epsilon}, size("m")};
  }

  [[nodiscard]] Calls<Attention<E>> attention() const {
    return {{steps, in("q"), in("k"), in("v"), out("out"), size("n")}, size("heads") * size("n")};
  }

  [[nodiscard]] Calls<Product<E>> product() const {
    return {{steps, in("a"), in("b"), out("c"), size("n"), size("k")}, size("m") * size("n")};
  }
};

#ifdef __CUDACC__
// A matrix product gets its TF32 from real tensor cores.
template <class Work>
void launch(const Calls<Work>& calls, cudaStream_t stream) {
  if constexpr (std::is_same_v<Work, Product<float>>) {
    if (const Work& p = calls.work; p.fault == Fault::tf32) {
      multiply_on_tensor_cores(p.a, p.b, p.c, calls.count / p.n, p.n, p.k, stream);
      return;
    }
  }
  test::launch_in_threads(calls.count, calls.work, 32, stream);
}
#endif

struct Planted {
  const char* name;
  Fault fault;
  gh::Format tensor_cores = gh::Format::none;
};

constexpr std::array variants{Planted{"right", Fault::none},
                              Planted{"unshifted", Fault::unshifted},
                              Planted{"one_pass", Fault::one_pass},
                              Planted{"wrong_epsilon", Fault::wrong_epsilon},
                              Planted{"half_accumulator", Fault::half_accumulator},
                              Planted{"lost_tail", Fault::lost_tail},
                              Planted{"mask_off_by_one", Fault::mask_off_by_one},
                              Planted{"missed_rescale", Fault::missed_rescale},
                              Planted{"undeclared_tf32", Fault::tf32},
                              Planted{"declared_tf32", Fault::tf32, gh::Format::tf32}};

template <class T, class Work>
void plant(gh::Extension operation, Calls<Work> (Arguments<T>::*calls_of)() const) {
  for (const Planted& variant : variants) {
    const auto find = [=](const gh::Setup& setup) {
      return (Arguments<T>{setup, {variant.fault}}.*calls_of)();
    };
    const auto on_host = [=](gh::Setup& setup) {
      return [calls = find(setup)](gh::Launch&) { gh::parallel_rows(calls.count, calls.work); };
    };
#ifdef __CUDACC__
    const auto on_gpu = [=](gh::Setup& setup) {
      return [calls = find(setup)](gh::Launch& on) { launch(calls, on.stream()); };
    };
#endif
    gh::VariantOptions options;
    options.arithmetic.tensor_cores = variant.tensor_cores;
    const std::string name = variant.name;
    operation.host(("host_" + name).c_str(), on_host, options);
    operation.cuda(("cuda_" + name).c_str(), GH_IF_CUDA(on_gpu), options);
  }
}

}  // namespace
}  // namespace planted

GPUHARNESS_PLUGIN(plugin, "planted") {
  using planted::Arguments, planted::plant;
  plant(plugin.extend("softmax/f32"), &Arguments<float>::softmax);
  plant(plugin.extend("softmax/bf16"), &Arguments<gh::BFloat16>::softmax);
  plant(plugin.extend("layer_norm/f32"), &Arguments<float>::layer_norm);
  plant(plugin.extend("layer_norm/f16"), &Arguments<gh::Half>::layer_norm);
  plant(plugin.extend("attention/f32"), &Arguments<float>::attention);
  plant(plugin.extend("attention/f16"), &Arguments<gh::Half>::attention);
  plant(plugin.extend("matmul/f32"), &Arguments<float>::product);
  plant(plugin.extend("matmul/f16"), &Arguments<gh::Half>::product);
}
