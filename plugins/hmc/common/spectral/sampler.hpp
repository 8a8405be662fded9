// The whole chain, queued without any synchronisation with the device.
#pragma once

#include "plugins/hmc/common/chain/maps.hpp"
#include "plugins/hmc/common/chain/rules.hpp"
#include "plugins/hmc/common/spectral/leapfrog.hpp"
#include "plugins/hmc/operation/operations.hpp"

namespace hmc {

struct BeginIteration {
  ChainPlan plan;
  unsigned iteration;
  unsigned steps;
  TraceRow* trace;
  StepSizes* out;

  GH_HOST_DEVICE void operator()(unsigned /*only item*/) const {
    const double epsilon = step_size_at(plan, trace, iteration);
    trace[iteration].epsilon = epsilon;
    trace[iteration].steps = steps;
    *out = {static_cast<float>(epsilon),
            iteration < plan.warm_up ? 0 : static_cast<float>(epsilon)};
  }
};

struct Decide {
  DrawKey key;
  const Energy* energies;
  TraceRow* row;

  GH_HOST_DEVICE void operator()(unsigned /*only item*/) const {
    decide(key, energies[0], energies[1], *row);
  }
};

// After an acceptance, copies the end state over the start state. After a rejection, does the
// reverse.
template <class T>
struct KeepOrRestore {
  const TraceRow* row;
  T* start;
  T* end;

  GH_HOST_DEVICE void operator()(unsigned i) const {
    if (row->accepted != 0) {
      start[i] = end[i];
    } else {
      end[i] = start[i];
    }
  }
};

struct Print {
  Sizes sizes;
  unsigned iteration;
  const float* scalars;

  GH_HOST_DEVICE void operator()(unsigned /*only item*/) const {
    print_scalars(sizes, iteration, scalars);
  }
};

template <class Device, class Method>
class Sampler {
 public:
  Sampler(const Chain& op, const Design& design, const gh::Setup& setup)
      : op_{op},
        seed_{setup.constant(op.seed)[0]},
        alpha_{setup.scratch<float>(op.sizes.publications)},
        shapes_{Device::upload(setup, design.alpha_shapes())},
        epsilon_{setup.scratch<StepSizes>(1)},
        leapfrog_{{design, setup, alpha_}, setup, setup[op.mass], epsilon_},
        start_gamma_{setup.scratch<Complex>(leapfrog_.posterior.spectrum_values())},
        start_scalars_{setup.scratch<float>(op.sizes.scalars())},
        maps_{op.sizes.box, op.plan.differences, setup.scratch<double>(op.mean.count),
              setup.scratch<double>(op.mean.count)} {}

  void operator()(const gh::Launch& on) const {
    const Device device{on};
    const Sizes& sizes = op_.sizes;
    const Method& posterior = leapfrog_.posterior;
    const float* scalars = posterior.terms.scalars;
    posterior.load(device, resolve(op_.at, on));
    device.copy(start_gamma_, posterior.gamma(), posterior.spectrum_values());
    device.copy(start_scalars_, scalars, sizes.scalars());
    device.copy(alpha_, on[op_.alpha], sizes.publications);
    device.zero(maps_.sums, op_.mean.count);
    device.zero(maps_.squares, op_.mean.count);

    std::size_t alphas_drawn = 0;
    for (unsigned i = 0; i < op_.plan.total(); ++i) {
      on.progress(i, op_.plan.total());
      iterate(device, on, {seed_, i});
      device.copy(on[op_.draws] + std::size_t{i} * sizes.scalars(), scalars, sizes.scalars());
      if (op_.plan.print) device.each("Print", 1, Print{sizes, i, scalars});
      if (op_.plan.ends_with_gibbs_step(i)) {
        const GibbsRates rates{sizes.studies, posterior.intensities.studies().publication,
                               leapfrog_.expected, on[op_.alpha_rates] + alphas_drawn};
        device.each(
            "gibbs", sizes.publications,
            GibbsStep{rates, {seed_, i}, shapes_, alpha_, on[op_.alpha_draws] + alphas_drawn});
        alphas_drawn += sizes.publications;
      }
      if (op_.plan.adds_to_maps(i)) {
        posterior.make_fields(device);
        device.each(
            "maps", sizes.box.volume(),
            AddToMaps{maps_, sizes, scalars, scalars + sizes.first_sigma(), posterior.field});
      }
    }
    device.each(
        "maps", static_cast<unsigned>(op_.mean.count),
        FinishMaps{maps_, sizes.box, op_.plan.map_samples(), on[op_.mean], on[op_.variance]});
    posterior.to_space(device, start_gamma_, on[op_.last_gamma]);
  }

 private:
  // The momenta are drawn in real space, which gives their spectrum its symmetry.
  void iterate(const Device& device, const gh::Launch& on, DrawKey key) const {
    const Sizes& sizes = op_.sizes;
    const Method& posterior = leapfrog_.posterior;
    auto* const trace = reinterpret_cast<TraceRow*>(on[op_.trace]);
    TraceRow* const row = trace + key.iteration;
    const unsigned steps = steps_at(op_.plan, key);
    const DrawMomenta momenta{key, sizes.stack(), posterior.field};

    device.each("decide", 1, BeginIteration{op_.plan, key.iteration, steps, trace, epsilon_});
    device.each("momenta", momenta.items(), momenta);
    posterior.to_spectrum(device, momenta.out, leapfrog_.momentum);
    device.each("momenta", sizes.scalars(),
                DrawScalarMomenta{key, on[op_.mass], leapfrog_.scalar_momenta});
    leapfrog_.run_trajectory(device, steps);

    device.each("decide", 1, Decide{key, leapfrog_.energies, row});
    device.each("decide", posterior.spectrum_values(),
                KeepOrRestore<Complex>{row, start_gamma_, posterior.gamma()});
    device.each("decide", sizes.scalars(),
                KeepOrRestore<float>{row, start_scalars_, posterior.terms.scalars});
    device.each("decide", sizes.studies,
                KeepOrRestore<double>{row, leapfrog_.expected, leapfrog_.expected + sizes.studies});
  }

  const Chain& op_;
  std::uint64_t seed_;
  float* alpha_;
  const double* shapes_;
  StepSizes* epsilon_;
  Leapfrog<Device, Method> leapfrog_;
  Complex* start_gamma_;
  float* start_scalars_;
  MapSums maps_;
};

}  // namespace hmc
