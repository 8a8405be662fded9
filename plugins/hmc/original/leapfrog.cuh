// The published leapfrog steps. They work in real space, and the host drives each one.
#pragma once

#include "plugins/hmc/original/posterior.cuh"

namespace hmc::original {

class Leapfrog {
 public:
  Leapfrog(const Design& design, const gh::Setup& setup, const float* masses,
           const Point<float*>& position, const Point<float*>& momenta)
      : posterior{design, setup},
        at{position},
        momentum{momenta},
        gradient{scratch_point(design.sizes, setup)},
        mass{masses},
        flags_{Queue::upload(setup, std::vector<float>(design.sizes.fields, 1))} {}

  void evaluate(const Queue& queue) const {
    posterior.prepare(queue, to_read(at));
    posterior.gradient(queue, to_read(at), gradient);
  }

  // `gradient` must be up to date for the position on entry, and is so again on return.
  void run_trajectory(const Queue& queue, unsigned steps, float epsilon, bool moves_scalars) const {
    kick(queue, epsilon / 2, moves_scalars);
    for (unsigned step = 1; step <= steps; ++step) {
      drift(queue, epsilon, moves_scalars);
      evaluate(queue);
      kick(queue, step == steps ? epsilon / 2 : epsilon, moves_scalars);
    }
  }

  double kinetic_energy(const Queue& queue) const {
    const Sizes& sizes = posterior.sizes;
    double twice = queue.sum_of_squares(momentum.gamma, sizes.stack(), posterior.partials);
    const std::vector<float> masses = queue.fetch(mass, sizes.scalars());
    std::size_t i = 0;
    const auto add = [&](const float* block, unsigned count) {
      for (const double p : queue.fetch(block, count)) twice += p * p / masses[i++];
    };
    add(momentum.beta, sizes.covariates);
    add(momentum.sigma, sizes.fields);
    add(momentum.rho, sizes.fields);
    return twice / 2;
  }

  PosteriorKernels posterior;
  Point<float*> at;
  Point<float*> momentum;
  Point<float*> gradient;
  const float* mass;

 private:
  static void update(const Queue& queue, unsigned count, float time, const float* x, float* y) {
    queue.run("Update", kernels::Update, covering(count), count, time, x, y);
  }

  void kick(const Queue& queue, float time, bool moves_scalars) const {
    const Sizes& sizes = posterior.sizes;
    if (moves_scalars) {
      update(queue, sizes.covariates, time, gradient.beta, momentum.beta);
      update(queue, sizes.fields, time, gradient.sigma, momentum.sigma);
      queue.run("UpdateSecond", kernels::UpdateSecond, covering(sizes.fields), time, gradient.rho,
                flags_, momentum.rho);
    }
    update(queue, sizes.stack(), time, gradient.gamma, momentum.gamma);
    queue.wait();
  }

  void drift(const Queue& queue, float epsilon, bool moves_scalars) const {
    const Sizes& sizes = posterior.sizes;
    const auto move = [&](unsigned count, const float* momenta, unsigned first, float* scalars) {
      queue.run("UpdateScalars", kernels::UpdateScalars, covering(count), epsilon, momenta,
                mass + first, scalars);
    };
    if (moves_scalars) {
      move(sizes.covariates, momentum.beta, 0, at.beta);
      move(sizes.fields, momentum.sigma, sizes.first_sigma(), at.sigma);
      move(sizes.fields, momentum.rho, sizes.first_rho(), at.rho);
    }
    update(queue, sizes.stack(), epsilon, momentum.gamma, at.gamma);
    queue.wait();
    if (moves_scalars) keep_rho_in_range(queue);
  }

  void keep_rho_in_range(const Queue& queue) const {
    const std::vector<float> rho = queue.fetch(at.rho, posterior.sizes.fields);
    const auto set = [&](float* element, double value) {
      queue.run("SetElement", kernels::SetElement, covering(1), element, static_cast<float>(value));
    };
    for (std::size_t k = 0; k < rho.size(); ++k) {
      double value = rho[k];
      if (reflect(value)) set(flags_ + k, -1);
      if (value != rho[k]) set(at.rho + k, value);
    }
    queue.wait();
  }

  float* flags_;
};

}  // namespace hmc::original
