#include "plugins/hmc/operation/operations.hpp"

#include <algorithm>
#include <string>

#include "plugins/hmc/check/depths.hpp"
#include "plugins/hmc/common/spectral/eigen_table.hpp"
#include "plugins/hmc/io/study_folder.hpp"

namespace hmc {
namespace {

gh::Shape grids(const Sizes& sizes) { return stack_of(sizes.fields, sizes.grid); }

template <class Declare>
auto declare_point(const std::string& prefix, const Sizes& sizes, const Declare& declare) {
  const auto block = [&](const char* name, const gh::Shape& shape) {
    return declare((prefix + name).c_str(), shape);
  };
  return Point<decltype(block("", 0))>{block("gamma", grids(sizes)),
                                       block("beta", sizes.covariates),
                                       block("sigma", sizes.fields), block("rho", sizes.fields)};
}

Point<Reals> input_point(gh::Problem& p, const char* prefix, const Sizes& sizes) {
  return declare_point(prefix, sizes, [&](const char* name, const gh::Shape& shape) {
    return p.input<float>(name, shape);
  });
}

Point<Results> output_point(gh::Problem& p, const char* prefix, const Sizes& sizes) {
  return declare_point(prefix, sizes, [&](const char* name, const gh::Shape& shape) {
    return p.output<float>(name, shape);
  });
}

// Declares the minimum traffic, in float32 stacks.
void declare_traffic(gh::Problem& p, const Sizes& sizes, std::uint64_t stacks,
                     std::uint64_t items) {
  p.work({.bytes = stacks * sizes.stack() * sizeof(float), .items = items});
}

// The reference holds the covariates and the foci up to twice, in lists that grow by doubling. A
// set-up sorts the studies into groups, which takes up to 32 words for each.
std::uint64_t study_bytes(const Sizes& sizes) {
  return sizeof(double) * (std::uint64_t{sizes.studies} * (3 * sizes.covariates + 32) +
                           4 * std::uint64_t{sizes.foci});
}

// Declares the reference's memory: `stacks` stacks in double, plus what an evaluation needs. That
// is grids for its transforms, roots on the octant, fields and residuals on the box, and partial
// sums. A variant's set-up builds its eigenvalue table only after all this is freed.
void declare_working_memory(gh::Problem& p, const Sizes& sizes, std::uint64_t stacks,
                            std::uint64_t further = 0) {
  const std::uint64_t sites = sizes.sites();
  const std::uint64_t on_box = std::uint64_t{sizes.box.volume()} * (3 * sizes.fields + 2);
  const std::uint64_t sums = std::uint64_t{sizes.box.volume()} / 512 * sizes.studies;
  const std::uint64_t evaluation = 3 * sites + sizes.stack() / 6 + on_box + sums;
  p.working_memory(study_bytes(sizes) +
                   std::max(sizeof(double) * (stacks * sizes.stack() + evaluation + further),
                            fitting_bytes(sizes)));
}

unsigned read_steps(gh::Problem& p, const StudyFolder* folder) {
  return static_cast<unsigned>(p.integer("steps", folder ? folder->steps : 51,
                                         "drifts in a trajectory: L + 1", {1, max_steps}));
}

bool read_differences(gh::Problem& p, const StudyFolder* folder) {
  return p.boolean("differences", folder != nullptr && folder->differences,
                   "a further map for each pair of fields");
}

ChainPlan read_plan(gh::Problem& p, const StudyFolder* folder) {
  const auto count = [&](const char* name, int fallback, int least, const char* help) {
    return static_cast<unsigned>(p.integer(name, fallback, help, {least, 10'000'000}));
  };
  return {count("warm_up", 5, 0, "iterations that move gamma alone; published: 150"),
          count("burn_in", 5, 0, "iterations that adapt the step size; published: 7000"),
          count("iterations", 10, 1, "iterations of the sampling phase; published: 15000"),
          read_steps(p, folder),
          count("thin", 5, 1, "iterations between the maps' samples; published: 40"),
          p.real("epsilon", 1e-5, "the first step size", {1e-12, 10}),
          read_differences(p, folder),
          p.boolean("print", false, "print beta, sigma and rho after each iteration")};
}

}  // namespace

Eigenvalues::Eigenvalues(gh::Problem& p)
    : Setting{p},
      rho{p.input<float>("rho", sizes.fields)},
      root{p.output<float>("root", stack_of(sizes.fields, sizes.grid.octant()))},
      slope{p.output<float>("slope", stack_of(sizes.fields, sizes.grid.octant()))} {
  p.work({.bytes = 2 * root.count * sizeof(float), .items = root.count});
  p.working_memory(std::max(sizeof(double) * 9 * root.count, fitting_bytes(sizes)));
  p.depth_limit(float_spectrum_depth(sizes));
}

Fields::Fields(gh::Problem& p)
    : Setting{p},
      gamma{p.input<float>("gamma", grids(sizes))},
      rho{p.input<float>("rho", sizes.fields)},
      field{p.output<float>("field", grids(sizes))},
      field_slope{p.output<float>("field_slope", grids(sizes))} {
  declare_traffic(p, sizes, 3, sizes.stack());
  declare_working_memory(p, sizes, 4);
  p.depth_limit(float_spectrum_depth(sizes));
}

Posterior::Posterior(gh::Problem& p)
    : Model{p}, at{input_point(p, "", sizes)}, alpha{p.input<float>("alpha", sizes.publications)} {
  p.depth_limit(float_spectrum_depth(sizes));
}

LogPosterior::LogPosterior(gh::Problem& p)
    : Posterior{p}, log_posterior{p.output<double>("log_posterior", 1)} {
  declare_traffic(p, sizes, 1, 1);
  declare_working_memory(p, sizes, 0);
}

Gradient::Gradient(gh::Problem& p) : Posterior{p}, gradient{output_point(p, "grad_", sizes)} {
  declare_traffic(p, sizes, 2, 1);
  declare_working_memory(p, sizes, 2);
}

Update::Update(gh::Problem& p)
    : Setting{p},
      time{static_cast<float>(p.real("t", 0.01, "the factor in y += t x", {-1e6, 1e6}))},
      x{p.input<float>("x", grids(sizes))},
      y{p.inout<float>("y", grids(sizes))} {
  declare_traffic(p, sizes, 3, sizes.stack());
}

Kinetic::Kinetic(gh::Problem& p)
    : Setting{p},
      momentum{p.input<float>("p_gamma", grids(sizes))},
      sum{p.output<double>("sum_of_squares", 1)} {
  declare_traffic(p, sizes, 1, sizes.stack());
  p.depth_limit(max_kinetic_depth);
}

Trajectory::Trajectory(gh::Problem& p)
    : Posterior{p},
      steps{read_steps(p, folder.get())},
      epsilon{static_cast<float>(p.real("epsilon", 0.01, "the step size", {1e-12, 10}))},
      momentum{input_point(p, "p_", sizes)},
      mass{p.input<float>("mass", sizes.scalars())},
      end{output_point(p, "end_", sizes)},
      end_momentum{output_point(p, "end_p_", sizes)},
      has_own_arrays{has_own_studies ||
                     is_any_given(p, {"alpha", "mass", "gamma", "beta", "sigma", "rho", "p_gamma",
                                      "p_beta", "p_sigma", "p_rho"})},
      delta_h{p.output<double>("delta_h", 1)} {
  declare_traffic(p, sizes, 4 * std::uint64_t{steps}, steps);
  declare_working_memory(p, sizes, 5);
}

RandomEffects::RandomEffects(gh::Problem& p)
    : Model{p},
      field{p.input<float>("field", grids(sizes))},
      beta{p.input<float>("beta", sizes.covariates)},
      sigma{p.input<float>("sigma", sizes.fields)},
      expected{p.output<double>("expected", sizes.studies)},
      rate{p.output<double>("rate", sizes.publications)} {
  p.work({.bytes = sizeof(float) * sizes.fields * sizes.box.volume(),
          .items = sizes.studies,
          .nominal = true});
  p.working_memory(study_bytes(sizes) +
                   sizeof(double) * (2 * sizes.fields + 4) * sizes.box.volume());
}

Accumulate::Accumulate(gh::Problem& p)
    : Setting{p},
      differences{read_differences(p, folder.get())},
      field{p.input<float>("field", grids(sizes))},
      beta{p.input<float>("beta", sizes.covariates)},
      sigma{p.input<float>("sigma", sizes.fields)},
      sum{p.inout<double>("sum", stack_of(sizes.maps(differences), sizes.grid))},
      sum_of_squares{
          p.inout<double>("sum_of_squares", stack_of(sizes.maps(differences), sizes.grid))} {
  p.work(
      {.bytes = sizeof(float) * field.count + 4 * sizeof(double) * sum.count, .items = sum.count});
  p.working_memory(sizeof(double) * sum.count);
}

Chain::Chain(gh::Problem& p)
    : Posterior{p},
      plan{read_plan(p, folder.get())},
      mass{p.input<float>("mass", sizes.scalars())},
      seed{p.input<std::uint64_t>("seed", 1, {.constant = true})},
      has_truth{!folder && sizes.foci > 0 && !has_own_studies},
      draws{p.output<float>("draws", {plan.total(), sizes.scalars()})},
      trace{p.output<double>("trace", {plan.total(), sizeof(TraceRow) / sizeof(double)})},
      alpha_draws{p.output<float>("alpha_draws", {plan.gibbs_steps(), sizes.publications})},
      alpha_rates{p.output<double>("alpha_rates", {plan.gibbs_steps(), sizes.publications})},
      mean{p.output<float>("mean", stack_of(sizes.maps(plan.differences), sizes.box))},
      variance{p.output<float>("variance", stack_of(sizes.maps(plan.differences), sizes.box))},
      last_gamma{p.output<float>("last_gamma", grids(sizes))} {
  if (has_truth) {
    true_scalars = p.input<float>("true_scalars", sizes.scalars());
    true_maps = p.input<float>("true_maps", stack_of(sizes.fields, sizes.box));
  }
  declare_traffic(p, sizes, 4 * std::uint64_t{plan.steps} * plan.total(), plan.total());
  // The review holds a copy of the trace, and up to three series of the sample.
  declare_working_memory(p, sizes, 1,
                         2 * mean.count + trace.count + 3 * std::uint64_t{plan.iterations});
}

}  // namespace hmc
