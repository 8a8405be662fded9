// A small problem whose log posterior and gradient are known from an independent calculation.
#pragma once

#include <cmath>

#include "references/hmc/records.hpp"

namespace test {

namespace hmc = references::hmc;

struct KnownProblem {
  static constexpr double log_posterior = -1207.3346864755;
  static constexpr double gamma_gradient_norm = 39.0812363196;
  static constexpr double second_gamma_gradient = -0.9852718263;

  explicit KnownProblem(hmc::Extents extents = {10, 12, 8}, double spacing = 14)
      : data{{extents, spacing}, {5, 6, 4}, 3, 4, 3, {}, {}, {}, {}} {
    for (std::size_t voxel = 0; voxel < data.voxels(); ++voxel) {
      const auto [x, y, z] = hmc::coordinates_of(voxel, data.box);
      if ((x + y + z) % 4 != 0) data.mask.push_back(voxel);
    }
    for (int i = 0; i < 6; ++i) {
      data.z.insert(data.z.end(), {i % 2 * 1.0, 1.0 - i % 2, std::sin(i + 1), std::cos(i + 1)});
      data.publication.push_back(i / 2);
    }
    for (std::size_t f = 0; f < 40; ++f) data.foci.push_back({data.mask[7 * f % 90], f % 6});
    for (std::size_t t = 0; t < 3 * data.sites(); ++t) at.gamma.push_back(std::sin(t * t % 1009));
  }

  hmc::Data data;
  hmc::Point at{{}, {-10.5, -10.3, 0.1, -0.1}, {0.8, 0.6, 0.3}, {0.5, 0.9, 1.5}};
  hmc::Reals alpha{0.8, 1.0, 1.2};
  hmc::Point mass{{}, {9, 9, 10, 20}, {16, 16, 4}, {25, 25, 1}};
  hmc::Point gradient{{},
                      {-8.6826866117, -6.4170774243, 2.9323533586, 0.1938131837},
                      {-10.5201650833, -11.6251843315, -6.7282587272},
                      {1.7320319539, -0.5222452513, -0.0874067920}};
};

}  // namespace test
