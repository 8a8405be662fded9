#include "plugins/spline/operation/operations.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>

#include "gpuharness/error.hpp"
#include "plugins/spline/operation/system_choice.hpp"

namespace spline {
namespace {

// The nominal work is a distance and a range test for each pair. Kernels that skip pairs do less.
gh::Work pair_work(const Ensemble& op, std::size_t pairs, std::size_t floats) {
  return {.bytes = sizeof(float) * floats,
          .flops = (op.system.lattice ? 2 * 19 : 2 * 7) * pairs,
          .items = pairs,
          .nominal = true};
}

std::size_t all_pairs(const Ensemble& op) {
  return op.electrons.count / 3 * op.partners() / (op.body == Body::two ? 2 : 1);
}

// The reference's memory for one walker. It stores the position of each electron, proposal and ion
// up to three times, plus the bins. A functor has up to 62 cubics.
std::size_t walker_bytes(const Ensemble& op) {
  return 200 * op.n + 32 * op.described.ions.count + 1024 +
         2700 * (first_species + op.system.species.size());
}

// The reference keeps a list of the walkers, and holds one batch of them or one for each thread.
void declare_working_memory(gh::Problem& p, const Ensemble& op, std::size_t further = 0) {
  const std::size_t held = std::max<std::size_t>(op.batch_of_walkers(), omp_get_max_threads());
  p.working_memory(sizeof(std::size_t) * op.walkers +
                   std::min(held, op.walkers) * walker_bytes(op) + further);
}

int chosen_electron(gh::Problem& p, std::size_t n) {
  return static_cast<int>(p.integer("electron", 0, "the electron that every walker moves",
                                    {0, static_cast<std::int64_t>(n) - 1}));
}

double chosen_step(gh::Problem& p) {
  return p.real("step", 0.5, "the standard deviation of a move on each axis, in bohr", {0, 1000});
}

}  // namespace

EvalVgl::EvalVgl(gh::Problem& p) {
  const std::size_t number =
      p.size("functor", 0, "0 to 2 are uu, ud and dd; the ion species follow");
  const NotedSystem system = chosen_system(p, number < first_species ? Body::two : Body::one);
  const std::vector<Functor> functors = functors_of(system);
  if (number >= functors.size()) {
    throw gh::BadInput{
        fmt::format("functor is {}, but this system has 0 to {}", number, functors.size() - 1),
        "functor"};
  }
  functor = functors[number];
  notes = system.notes;
  const std::size_t count =
      p.size("radii", 1 << 20, "the number of radii", {1, std::int64_t{1} << 32});
  radii = p.input<float>("radii", count);
  vgl = p.output<float>("vgl", {count, 3});
  described = {p, {functor}};
  p.work({.bytes = 16 * count, .flops = 16 * count, .items = count});
}

Ensemble::Ensemble(gh::Problem& p, Body which, std::optional<Body> needed)
    : body{which},
      system{chosen_system(p, needed)},
      walkers{p.size("walkers", 16, "the number of independent configurations", {1, 1 << 20})},
      n{static_cast<std::size_t>(system.up + system.down)},
      checked{p.size("checked_walkers", 0, "the number of walkers to check; 0 is all")},
      distribution{p.choice<Distribution>("distribution",
                                          {"uniform", "drifted", "clumped", "close"},
                                          "how the electrons are placed")},
      electrons{p.input<float>("electrons", {walkers, n, 3})},
      described{p, system} {
  declare_working_memory(p, *this);
  if (walkers * n <= std::size_t{1} << 30) return;
  throw gh::BadInput{fmt::format("{} walkers of {} electrons exceed 2^30 in all", walkers, n),
                     "walkers"};
}

std::size_t Ensemble::partners() const {
  const std::size_t ions = described.ions.count / 4;
  return (body == Body::one ? 0 : n - 1) + (body == Body::two ? 0 : ions);
}

int Ensemble::functors() const {
  const auto species = static_cast<int>(system.species.size());
  return first_species + (body == Body::two ? 0 : species) - first_functor();
}

std::size_t Ensemble::batch_of_walkers() const {
  return gh::ceil_div(std::size_t{8} << 20, walker_bytes(*this));
}

Sum::Sum(gh::Problem& p, Body which) : Ensemble{p, which}, sum{p.output<float>("sum", walkers)} {
  p.work(pair_work(*this, all_pairs(*this), electrons.count + walkers));
}

Move::Move(gh::Problem& p, Body which, MoveOutputs what, const char* output)
    : Ensemble{p, which}, wanted{what}, electron{chosen_electron(p, n)} {
  if (wanted.change) {
    step = chosen_step(p);
    proposals = p.input<float>("proposals", {walkers, 3});
  }
  const auto width = static_cast<std::size_t>(wanted.width());
  result = p.output<float>(output, width == 1 ? gh::Shape(walkers) : gh::Shape{walkers, width});
  const std::size_t positions = body == Body::two ? electrons.count : 3 * (walkers + partners());
  p.work(pair_work(*this, walkers * partners() * (wanted.change ? 2 : 1),
                   positions + proposals.count + result.count));
}

GradLapl::GradLapl(gh::Problem& p, Body which)
    : Ensemble{p, which}, grad_lapl{p.output<float>("grad_lapl", {walkers, n, 4})} {
  p.work(pair_work(*this, all_pairs(*this), electrons.count + grad_lapl.count));
}

NlRatio::NlRatio(gh::Problem& p, Body which)
    : Ensemble{p, which},
      per_job{
          static_cast<int>(p.integer("points", 12, "quadrature points in a job", {1, max_points}))},
      job_count{p.size("jobs", 0, "the number of jobs; 0 is one for each electron", {0, 1 << 30})} {
  if (job_count == 0) job_count = walkers * n;
  const auto q = static_cast<std::size_t>(per_job);
  jobs = p.input<int>("jobs", {job_count, 2});
  points = p.input<float>("points", {job_count, q, 3});
  ratios = p.inout<float>("ratios", {job_count, q});
  p.work(pair_work(*this, job_count * (q + 1) * partners(),
                   electrons.count + jobs.count + points.count + 2 * ratios.count));
  // The reference keeps a list of the jobs. Once that is freed, `host` copies every walker.
  declare_working_memory(p, *this,
                         std::max(8 * job_count, sizeof(float) * electrons.count + 64 * walkers));
}

Derivs::Derivs(gh::Problem& p, Body which)
    : Ensemble{p, which}, gradients{p.input<float>("gradients", {walkers, n, 3})} {
  const std::vector<Functor> all = functors_of(system);
  for (int f = first_functor(); f < first_functor() + functors(); ++f) {
    coefficients = std::max(coefficients, static_cast<int>(all[f].parameters.size()) + 4);
  }
  derivs = p.output<float>("derivs", {walkers, static_cast<std::size_t>(functors()),
                                      static_cast<std::size_t>(coefficients), 2});
  p.work(pair_work(*this, all_pairs(*this), 2 * electrons.count + derivs.count));
}

Update::Update(gh::Problem& p)
    : Ensemble{p, Body::both, std::nullopt},
      electron{chosen_electron(p, n)},
      step{chosen_step(p)},
      proposals{p.input<float>("proposals", {walkers, 3})},
      accepted{p.input<int>("accepted", walkers)},
      moved{p.output_over("moved", electrons, {walkers, n, 3})} {
  p.work({.bytes = 28 * walkers, .items = walkers, .nominal = true});
}

Sweep::Sweep(gh::Problem& p)
    : Ensemble{p, Body::both},
      step{chosen_step(p)},
      proposals{p.input<float>("proposals", {walkers, n, 3})},
      uniforms{p.input<float>("uniforms", {walkers, n})},
      ratio_grad{p.output<float>("ratio_grad", {walkers, n, 4})},
      accepted{p.output<int>("accepted", {walkers, n})},
      moved{p.output<float>("moved", {walkers, n, 3})} {
  p.work(pair_work(*this, 2 * walkers * n * partners(), 15 * walkers * n));
  declare_working_memory(p, *this, 48 * walkers);  // the review's result for each walker
}

}  // namespace spline
