// Whole transforms, made of the passes, for the ends of a trajectory.
#pragma once

#include "plugins/hmc/common/spectral/covariance.hpp"
#include "plugins/hmc/tuned/x_passes.cuh"
#include "plugins/hmc/tuned/y_passes.cuh"
#include "plugins/hmc/tuned/z_passes.cuh"

namespace hmc::pruned {

// Launches the kernels of the passes, each as a stage.
template <class S>
struct Passes {
  template <class... Parameters, class... Arguments>
  void along_x(const char* name, void (*kernel)(Pass, Parameters...),
               Arguments... arguments) const {
    launch(name, kernel, RowPairs{pass.kept, pass.fields}.blocks, XLines<S>::threads, arguments...);
  }

  void along_y(const char* name, void (*kernel)(Pass)) const {
    launch(name, kernel, gh::blocks(pass.y_lines<S>(), y_block_lines), YLines<S>::threads);
  }

  template <class... Parameters, class... Arguments>
  void along_z(const char* name, void (*kernel)(Pass, Parameters...),
               Arguments... arguments) const {
    launch(name, kernel, dim3(S::tiles, pass.fields), Tile<S>::threads, arguments...);
  }

  template <class Kernel, class... Arguments>
  void launch(const char* name, Kernel kernel, dim3 blocks, unsigned threads,
              Arguments... arguments) const {
    const Pass copy = pass;
    device.stage(name,
                 [&] { kernel<<<blocks, threads, 0, device.stream()>>>(copy, arguments...); });
  }

  const CudaDevice& device;
  Pass pass;
};

template <class S>
class Transforms {
 public:
  Transforms(const gh::Setup& setup, const Sizes& sizes)
      : box_{sizes.box},
        whole_{sizes.fields,
               sizes.grid,
               setup.upload(S::X::make_twiddles()),
               setup.upload(S::Y::make_twiddles()),
               setup.upload(S::Z::make_twiddles()),
               setup.scratch<Complex>(spectrum_size(sizes)),
               nullptr} {
    whole_.rows = setup.scratch<Complex>(sizes.grid.y * whole_.row_pitch<S>());
  }

  [[nodiscard]] Passes<S> on_box(const CudaDevice& device) const {
    Passes<S> passes{device, whole_};
    passes.pass.kept = box_;
    return passes;
  }

  void forward(const CudaDevice& device, const float* stack, Complex* spectra) const {
    Passes<S> passes{device, whole_};
    passes.pass.columns = spectra;  // unpruned columns have the same layout as the spectra
    passes.along_x("to_spectrum", x_forward<S>, stack);
    passes.along_y("to_spectrum", y_forward<S>);
    passes.along_z("to_spectrum", z_forward<S>, spectra);
  }

  // The result is normalised. If `subtrahend` is not null, that stack is subtracted from it.
  void inverse(const CudaDevice& device, const Complex* spectra, const float* subtrahend,
               float* stack) const {
    const Passes<S> passes{device, whole_};
    passes.along_z("to_space", z_inverse<S>, spectra);
    passes.along_y("to_space", y_inverse<S>);
    passes.along_x("to_space", x_inverse<S>, subtrahend, stack);
  }

 private:
  Extents box_;
  Pass whole_;
};

}  // namespace hmc::pruned
