// How well a chain has mixed, from the draws of one scalar. A constant series gives NaN.
#pragma once

#include "references/hmc/records.hpp"

namespace references::hmc {

// The number of independent draws whose mean is as precise as that of the series. It is at most the
// series' length.
double effective_sample_size(Reals series);

// The square root of the whole series' variance over the variance within each of its halves. It is
// near 1 if they agree. The series needs four draws, and one of odd length loses its middle draw.
double split_r_hat(const Reals& series);

}  // namespace references::hmc
