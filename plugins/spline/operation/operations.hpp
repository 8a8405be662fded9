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

// What all operations on walkers share: the system, and the electrons of every walker.
struct Ensemble {
  Ensemble(gh::Problem& p, Body which) : Ensemble{p, which, which} {}
  Ensemble(gh::Problem& p, Body which, std::optional<Body> needed);

  // The number of partners of one electron. They use `functors()` functors, which start at
  // `first_functor()`.
  [[nodiscard]] std::size_t partners() const;
  [[nodiscard]] int first_functor() const { return body == Body::one ? first_species : 0; }
  [[nodiscard]] int functors() const;

  // The number of walkers that the reference holds at once.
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

// Which results a one-electron kernel writes: the change of U, the gradient F, or both.
struct MoveOutputs {
  bool change;
  bool gradient;

  [[nodiscard]] GH_HOST_DEVICE int width() const { return (change ? 1 : 0) + (gradient ? 3 : 0); }

  // The index of the first result among the four numbers (change, Fx, Fy, Fz).
  [[nodiscard]] GH_HOST_DEVICE int first() const { return change ? 0 : 1; }
};

// The operations ratio, ratio_grad and grad. grad has no proposals.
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

  int coefficients = 0;  // the count of the longest functor. The rows of shorter ones end in zeros
  gh::Input<float> gradients;
  gh::Output<float> derivs;
};

struct Update : Ensemble {
  explicit Update(gh::Problem& p);

  int electron;
  double step;
  gh::Input<float> proposals;
  gh::Input<int> accepted;
  gh::Output<float> moved;  // overwrites `electrons`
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
