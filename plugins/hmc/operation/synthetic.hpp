// Synthetic studies with the proportions of the published ones.
#pragma once

#include "gpuharness/inputs.hpp"
#include "plugins/hmc/operation/operations.hpp"

namespace hmc {

// The foci are spread evenly over the mask.
void generate_studies(const Model& model, const gh::Inputs& in);

// The intercept at which, with no other effect, the studies expect as many foci as they have.
double even_intercept(const Sizes& sizes);

// Approximately the ratio of a field's mean to the mean of its gamma.
double gain_of_the_mean(const Sizes& sizes, double rho);

// Draws true parameter values, and redraws the foci from the model. The number of foci is
// unchanged.
void simulate_foci(const Chain& chain, const gh::Inputs& in);

}  // namespace hmc
