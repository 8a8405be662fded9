#include "references/hmc/covariance.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "gpuharness/parallel.hpp"

namespace references::hmc {

Covariance::Covariance(const Grid& grid)
    : grid_{grid},
      hartley_{grid.extents},
      transform_error_{std::sqrt(static_cast<double>(transform_depth(grid)))},
      decay_(volume(octant_of(grid.extents))) {
  const Extents octant = octant_of(grid.extents);
  gh::parallel_for(decay_.size(), [&](std::size_t place) {
    const auto [x, y, z] = coordinates_of(place, octant);
    const double distance = grid.spacing * std::sqrt(static_cast<double>(x * x + y * y + z * z));
    decay_[place] = std::pow(distance, 1.9) / 100;
  });
}

void Covariance::transform_even(Reals& octant, Noise& noise) const {
  noise.add_eigenvalue_rounding(octant, 8);  // a power and an exponential
  for (std::size_t axis = 0; axis < 3; ++axis) {
    hartley_.transform_even(octant, axis);
    noise.add_eigenvalue_line_error(octant, octant_of(grid_.extents), axis,
                                    transform_error_ / std::sqrt(3));
  }
}

Roots Covariance::roots(double rho, Noise& noise) const {
  noise.add_rounding({&rho, 1}, 1);
  // `e` and `de` hold the correlation and its derivative, then their transforms, and then the
  // roots.
  Reals e(decay_.size());
  Reals de(decay_.size());
  gh::parallel_for(e.size(), [&](std::size_t place) {
    e[place] = std::exp(-rho * decay_[place]);
    de[place] = -decay_[place] * e[place];
  });
  transform_even(e, noise);
  transform_even(de, noise);

  if (const double least = std::ranges::min(e); least <= 0 && noise.is_off()) {
    throw std::domain_error{fmt::format(
        "at rho = {:.4g} the correlation on the {} grid of {} mm voxels has the eigenvalue {:.3g}, "
        "which is not positive. Enlarge the grid or the voxels.",
        rho, fmt::join(grid_.extents, "x"), grid_.spacing, least)};
  }
  gh::parallel_for(e.size(), [&](std::size_t place) {
    e[place] = std::sqrt(std::abs(e[place]));
    de[place] /= 2 * e[place];
  });
  noise.add_rounding(e, 8);
  noise.add_rounding(de, 32);
  // A variant may compute the slope from differences of roots, so even a tiny slope has this error.
  if (!noise.is_off()) {
    Reals rounded = e;
    noise.add_rounding(rounded, 1);
    gh::parallel_for(e.size(), [&](std::size_t i) { de[i] += (rounded[i] - e[i]) / rho; });
  }
  return {std::move(e), std::move(de)};
}

void Covariance::to_spectrum(std::span<double> values, const Extents& support, Noise& noise) const {
  hartley_.transform(values, support, grid_.extents);
  noise.add_rounding_and_bias(values, transform_error_);
}

void Covariance::from_spectrum(std::span<const double> spectrum, const Reals& factor,
                               std::span<double> result, const Extents& wanted,
                               Noise& noise) const {
  const double scale = 1 / static_cast<double>(result.size());
  const Extents& extents = grid_.extents;
  const auto folded = [&](std::size_t axis, std::size_t at) {
    return std::min(at, extents[axis] - at);
  };
  gh::parallel_ranges(extents[1] * extents[2], 128, [&](std::size_t begin, std::size_t end) {
    for (std::size_t line = begin; line < end; ++line) {
      const double* factors = &factor[index_of(
          {0, folded(1, line % extents[1]), folded(2, line / extents[1])}, octant_of(extents))];
      for (std::size_t x = 0; x < extents[0]; ++x) {
        const std::size_t frequency = line * extents[0] + x;
        result[frequency] = scale * factors[folded(0, x)] * spectrum[frequency];
      }
    }
  });
  hartley_.transform(result, grid_.extents, wanted);
  noise.add_rounding_and_bias(result, transform_error_);
}

}  // namespace references::hmc
