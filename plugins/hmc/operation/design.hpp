// The studies, as a variant's set-up sees them.
#pragma once

#include <vector>

#include "gpuharness/launch.hpp"
#include "plugins/hmc/operation/setting.hpp"

namespace hmc {

struct Focus {
  unsigned site;  // an index into the grid
  unsigned study;
};

struct Design {
  Design(const Model& model, const gh::Setup& setup)
      : sizes{model.sizes},
        z{setup.constant(model.z).begin(), setup.constant(model.z).end()},
        publication{setup.constant(model.publication).begin(),
                    setup.constant(model.publication).end()} {
    const auto inside = setup.constant(model.mask);
    for (unsigned v = 0; v < inside.size(); ++v) {
      if (inside[v] != 0) mask.push_back(sizes.grid.index(sizes.box.voxel(v)));
    }
    const auto rows = setup.constant(model.foci);
    for (std::size_t i = 0; i < rows.size(); i += 4) {
      const auto entry = [&](std::size_t column) {
        return static_cast<unsigned>(rows[i + column]);
      };
      foci.push_back({sizes.grid.index({entry(0), entry(1), entry(2)}), entry(3)});
    }
  }

  // For each covariate, its sum over the foci.
  [[nodiscard]] std::vector<double> focus_totals() const {
    std::vector<double> totals(sizes.covariates);
    for (const Focus& focus : foci) {
      for (unsigned j = 0; j < sizes.covariates; ++j) totals[j] += covariate(focus.study, j);
    }
    return totals;
  }

  // The shape parameter of each alpha's conditional Gamma distribution.
  [[nodiscard]] std::vector<double> alpha_shapes() const {
    std::vector<double> shapes(sizes.publications, phi);
    for (const Focus& focus : foci) ++shapes[publication[focus.study]];
    return shapes;
  }

  [[nodiscard]] float covariate(unsigned study, unsigned j) const {
    return z[study * sizes.covariates + j];
  }

  Sizes sizes;
  std::vector<float> z;
  std::vector<unsigned> publication;
  std::vector<unsigned> mask;  // sites of the grid, in increasing order
  std::vector<Focus> foci;
};

}  // namespace hmc
