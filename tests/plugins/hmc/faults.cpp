// The hmc operations with host variants that each make one small mistake. Those named `right` make
// none.
#include <bit>

#include "gpuharness/plugin.hpp"
#include "plugins/hmc/check/depths.hpp"
#include "plugins/hmc/check/expectations.hpp"
#include "plugins/hmc/common/device/host.hpp"
#include "plugins/hmc/common/spectral/set_up.hpp"
#include "plugins/hmc/operation/inputs.hpp"

namespace hmc {
namespace {

template <class Self>
struct FaultyDevice : HostDevice {
  template <class Side, class Main>
  void in_parallel(const Side& side, const Main& main) const {
    side(static_cast<const Self&>(*this));
    main(static_cast<const Self&>(*this));
  }

 private:
  friend Self;
  explicit FaultyDevice(const gh::Launch& on) : HostDevice{on} {}
};

// Loses the sum that the gradient in rho is made from.
struct WithoutRhoTerm : FaultyDevice<WithoutRhoTerm> {
  explicit WithoutRhoTerm(const gh::Launch& on) : FaultyDevice{on} {}

  template <unsigned width, class Functor>
  void sum(const char* name, const Totals<width>& totals, const Functor& functor) const {
    HostDevice::sum(name, totals, functor);
    if constexpr (std::is_base_of_v<ForceSpectra, Functor>) {
      for (unsigned row = 0; row < totals.rows; ++row) totals.values[2 * row + 1] = 0;
    }
  }
};

using Damage = void (*)(std::vector<float>&);

void round_to_half(std::vector<float>& values) {
  for (float& value : values) value = static_cast<float>(gh::widened(gh::Half{value}));
}

void lose_a_warp(std::vector<float>& values) {
  std::ranges::fill(std::span{values}.subspan(values.size() / 96 * 32, 32), 0);
}

// Damages each input stack as it reads it.
template <Damage damage>
struct Misreading : FaultyDevice<Misreading<damage>> {
  explicit Misreading(const gh::Launch& on) : FaultyDevice<Misreading>{on} {}

  static std::vector<float> read(const float* stack, unsigned count) {
    std::vector<float> copy(stack, stack + count);
    damage(copy);
    return copy;
  }

  struct Transforms : HostDevice::Transforms {
    Transforms(const gh::Setup& setup, const Sizes& sizes)
        : HostDevice::Transforms{setup, sizes}, count{sizes.stack()} {}

    void forward(const HostDevice& device, const float* stack, Complex* spectra) const {
      HostDevice::Transforms::forward(device, read(stack, count).data(), spectra);
    }

    unsigned count;
  };

  template <class Functor>
  void each(const char* name, unsigned items, Functor functor) const {
    std::vector<float> copy;
    if constexpr (requires { functor.effect_at(0); }) {
      if (functor.residual == nullptr) {  // the field is then an input
        copy = read(functor.field, functor.sizes.stack());
        functor.field = copy.data();
      }
    }
    HostDevice::each(name, items, functor);
  }

  template <unsigned width, class Functor>
  void sum(const char* name, const Totals<width>& totals, Functor functor) const {
    std::vector<float> copy;
    if constexpr (std::is_same_v<Functor, SumSquares>) {
      copy = read(functor.values, functor.count);
      functor.values = copy.data();
    }
    HostDevice::sum(name, totals, functor);
  }
};

// Adds the squares of each block in a float32 tree, and then the blocks one after another.
gh::Launcher sum_in_float(const Kinetic& op, const gh::Setup& setup, std::size_t block) {
  setup.depth(std::min(std::bit_width(block) + op.sizes.stack() / block, max_kinetic_depth));
  return [&op, block](gh::Launch& on) {
    const std::span<const float> values{on[op.momentum], op.sizes.stack()};
    std::vector<float> tree(block);
    float total = 0;
    for (std::size_t first = 0; first < values.size(); first += block) {
      for (std::size_t i = 0; i < block; ++i) {
        tree[i] = first + i < values.size() ? values[first + i] * values[first + i] : 0;
      }
      for (std::size_t half = block / 2; half > 0; half /= 2) {
        for (std::size_t i = 0; i < half; ++i) tree[i] += tree[i + half];
      }
      total += tree[0];
    }
    *on[op.sum] = total;
  };
}

void drop_focus(Design& design) { design.foci.pop_back(); }

// Its foci stay, so that only its intensity is lost.
void drop_study(Design& design) { --design.sizes.studies; }

template <class Op>
gh::Launcher with_widest_tolerance(const Op& op, gh::Setup& setup, gh::Launcher launcher) {
  if (!std::is_same_v<Op, RandomEffects>) setup.depth(float_spectrum_depth(op.sizes));
  return launcher;
}

template <class Device, class Op>
gh::Launcher on_device(const Op& op, gh::Setup& setup) {
  return with_widest_tolerance(op, setup, spectral::set_up<Device>(op, setup));
}

template <class Op>
gh::Operation<Op> add(gh::Plugin& plugin, const char* name) {
  return plugin.operation<Op>(name, [](const Op& op, gh::Reference& ref) { expect(op, ref); })
      .inputs([](const Op& op, gh::Inputs& in) { generate(op, in); })
      .host("right", on_device<HostDevice, Op>)
      .host("reads_halves", on_device<Misreading<round_to_half>, Op>);
}

template <class Op>
gh::Operation<Op> add_with_lost_warp(gh::Plugin& plugin, const char* name) {
  return add<Op>(plugin, name).host("loses_a_warp", on_device<Misreading<lose_a_warp>, Op>);
}

template <class Op>
gh::Operation<Op> add_with_lost_data(gh::Plugin& plugin, const char* name) {
  const auto with = [](void (*mistake)(Design&)) {
    return [=](const Op& op, gh::Setup& setup) {
      Design design{op, setup};
      mistake(design);
      return with_widest_tolerance(op, setup, spectral::set_up<HostDevice>(op, design, setup));
    };
  };
  return add_with_lost_warp<Op>(plugin, name)
      .host("drops_a_focus", with(drop_focus))
      .host("drops_a_study", with(drop_study));
}

gh::Launcher leave_delta_h_zero(const Trajectory& op, gh::Setup& setup) {
  return [&op, launch = on_device<HostDevice>(op, setup)](gh::Launch& on) {
    launch(on);
    *on[op.delta_h] = 0;
  };
}

}  // namespace
}  // namespace hmc

GPUHARNESS_PLUGIN(plugin, "hmc_faults") {
  using namespace hmc;
  const auto in_blocks_of = [](std::size_t block) {
    return [=](const Kinetic& op, gh::Setup& setup) {
      return sum_in_float(op, setup, std::min<std::size_t>(block, std::bit_ceil(op.sizes.stack())));
    };
  };
  add_with_lost_warp<Kinetic>(plugin, "kinetic")
      .host("right_float_tree", in_blocks_of(1 << 30))
      .host("right_float_blocks", in_blocks_of(256))
      .host("serial_float", in_blocks_of(1));
  add<RandomEffects>(plugin, "random_effects");
  add_with_lost_warp<Fields>(plugin, "fields");
  add_with_lost_data<LogPosterior>(plugin, "log_posterior");
  add_with_lost_data<Gradient>(plugin, "gradient")
      .host("drops_the_rho_term", on_device<WithoutRhoTerm, Gradient>);
  add_with_lost_data<Trajectory>(plugin, "trajectory")
      .host("drops_the_rho_term", on_device<WithoutRhoTerm, Trajectory>)
      .host("leaves_delta_h_zero", leave_delta_h_zero);
}
