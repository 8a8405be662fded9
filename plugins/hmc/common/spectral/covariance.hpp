// Computes the fields from gamma's spectrum.
#pragma once

#include "plugins/hmc/common/spectral/spectrum_functors.hpp"

namespace hmc {

inline unsigned spectrum_size(const Sizes& sizes) {
  return sizes.fields * sizes.grid.half_spectrum().volume();
}

template <class Device>
struct Covariance {
  Covariance(const Sizes& of, const gh::Setup& setup)
      : sizes{of},
        table{EigenTable::make<Device>(sizes, setup)},
        transforms{setup, sizes},
        roots{setup.scratch<Root>(sizes.fields * table.places)},
        gamma{setup.scratch<Complex>(spectrum_size(sizes))},
        work{setup.scratch<Complex>(spectrum_size(sizes))} {
    setup.depth(0);  // the correlation is transformed in double
  }

  void make_fields(const Device& device, const float* rho, float* stack,
                   bool wants_slope = false) const {
    device.each("apply_roots", sizes.fields * table.places,
                ApplyRoots{sizes.grid, table, rho, gamma, wants_slope, roots, work});
    transforms.inverse(device, work, stack);
  }

  void to_space(const Device& device, const Complex* spectra, float* stack) const {
    device.each("normalise", spectrum_size(sizes),
                Normalise{static_cast<float>(sizes.sites()), spectra, work});
    transforms.inverse(device, work, stack);
  }

  Sizes sizes;
  EigenTable table;
  typename Device::Transforms transforms;
  Root* roots;  // the roots from which the latest fields were made
  Complex* gamma;
  Complex* work;
};

}  // namespace hmc
