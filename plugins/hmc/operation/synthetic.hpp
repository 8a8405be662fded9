// Made-up studies with the proportions of the published ones.
#pragma once

#include "gpuharness/inputs.hpp"
#include "plugins/hmc/operation/operations.hpp"

namespace hmc {

// The foci are spread evenly over the mask.
void generate_studies(const Model& model, const gh::Inputs& in);

// The intercept at which, with no other effect, the studies expect as many foci as they have.
double even_intercept(const Sizes& sizes);

// Roughly, a field's mean over the mean of its gamma.
double gain_of_the_mean(const Sizes& sizes, double rho);

// Draws a truth, and then the foci again, from the model. Their number stays as it is.
void simulate_foci(const Chain& chain, const gh::Inputs& in);

}  // namespace hmc
