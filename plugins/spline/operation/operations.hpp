// The operations' parameters and buffers. docs/spline.md has their mathematics.
#pragma once

#include "gpuharness/problem.hpp"
#include "plugins/spline/common/cubics.hpp"
#include "plugins/spline/io/qmcpack.hpp"
#include "plugins/spline/operation/system_inputs.hpp"

namespace spline {

inline constexpr int max_points = 128;

struct EvalVgl {
  explicit EvalVgl(gh::Problem& p);

  Functor functor;
  std::vector<std::string> notes;
  gh::Input<float> radii;
  gh::Output<float> vgl;
  FunctorInput described;
};

enum class Distribution : unsigned char { uniform, drifted, clumped, close };

// Walkers of one system.
struct Ensemble {
  Ensemble(gh::Problem& p, Body which) : Ensemble{p, which, which} {}
  Ensemble(gh::Problem& p, Body which, std::optional<Body> needed);

  // An electron's partners, and the functors that they use: `functors()` from `first_functor()` on.
  [[nodiscard]] std::size_t partners() const;
  [[nodiscard]] int first_functor() const { return body == Body::one ? first_species : 0; }
  [[nodiscard]] int functors() const;

  // How many the reference holds at once.
  [[nodiscard]] std::size_t batch_of_walkers() const;

  Body body;
  NotedSystem system;
  std::size_t walkers;
  std::size_t n;        // electrons in a walker
  std::size_t checked;  // walkers that the reference checks; 0 is all
  Distribution distribution;
  gh::Input<float> electrons;
  SystemInputs described;
};

struct Sum : Ensemble {
  Sum(gh::Problem& p, Body which);
  gh::Output<float> sum;
};

// What a kernel for one electron gives: the change of U, F, or both.
struct MoveOutputs {
  bool change;
  bool gradient;

  [[nodiscard]] GH_HOST_DEVICE int width() const { return (change ? 1 : 0) + (gradient ? 3 : 0); }

  // Of the four numbers (change, F), the first that is wanted.
  [[nodiscard]] GH_HOST_DEVICE int first() const { return change ? 0 : 1; }
};

// ratio, ratio_grad and grad. The last has no proposals.
struct Move : Ensemble {
  Move(gh::Problem& p, Body which, MoveOutputs what, const char* output);

  MoveOutputs wanted;
  int electron;
  double step = 0;
  gh::Input<float> proposals;
  gh::Output<float> result;
};

struct GradLapl : Ensemble {
  GradLapl(gh::Problem& p, Body which);
  gh::Output<float> grad_lapl;
};

struct NlRatio : Ensemble {
  NlRatio(gh::Problem& p, Body which);

  int per_job;  // quadrature points
  std::size_t job_count;
  gh::Input<int> jobs;  // walker, electron
  gh::Input<float> points;
  gh::InOut<float> ratios;
};

struct Derivs : Ensemble {
  Derivs(gh::Problem& p, Body which);

  int coefficients = 0;  // of the longest functor; the others' rows end in zeros
  gh::Input<float> gradients;
  gh::Output<float> derivs;
};

struct Update : Ensemble {
  explicit Update(gh::Problem& p);

  int electron;
  double step;
  gh::Input<float> proposals;
  gh::Input<int> accepted;
  gh::Output<float> moved;  // over `electrons`
};

struct Sweep : Ensemble {
  explicit Sweep(gh::Problem& p);

  double step;
  gh::Input<float> proposals;
  gh::Input<float> uniforms;
  gh::Output<float> ratio_grad;
  gh::Output<int> accepted;
  gh::Output<float> moved;
};

}  // namespace spline
