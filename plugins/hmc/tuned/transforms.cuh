// The passes for a grid that is compiled in. posterior.cuh describes the interface.
#pragma once

#include "plugins/hmc/tuned/residual.cuh"
#include "plugins/hmc/tuned/x_passes.cuh"
#include "plugins/hmc/tuned/y_passes.cuh"
#include "plugins/hmc/tuned/z_passes.cuh"

namespace hmc::pruned {

template <class S>
class CompiledPasses {
 public:
  static unsigned tiles(Extents /*grid*/) { return S::tiles; }

  CompiledPasses(const gh::Setup& setup, const Sizes& sizes)
      : pass_{sizes.fields,
              sizes.grid,
              setup.upload(S::X::make_twiddles()),
              setup.upload(S::Y::make_twiddles()),
              setup.upload(S::Z::make_twiddles()),
              nullptr,
              nullptr} {
    pass_.columns = setup.scratch<Complex>(spectrum_values());
    pass_.rows = setup.scratch<Complex>(sizes.grid.y * pass_.row_pitch<S>());
  }

  [[nodiscard]] CompiledPasses keeping(Extents box) const {
    CompiledPasses pruned = *this;
    pruned.pass_.kept = box;
    return pruned;
  }

  [[nodiscard]] unsigned spectrum_values() const {
    return pass_.fields * S::tiles * S::tile_values;
  }
  [[nodiscard]] std::vector<unsigned> octant_places() const { return S::octant_places(); }
  [[nodiscard]] LineLayout line_layout() const {
    return {S::X::site_threads, S::X::row, S::X::pitch};
  }
  [[nodiscard]] unsigned norm_items() const { return TileNorms<S>::items; }
  [[nodiscard]] TileNorms<S> norms(const Complex* gamma, const Complex* momentum) const {
    return {gamma, momentum};
  }

  void forward(const CudaDevice& device, const float* stack, Complex* spectra) const {
    CompiledPasses in_place = *this;
    in_place.pass_.columns = spectra;  // unpruned columns have the same layout as the spectra
    in_place.along_x(device, "to_spectrum", x_forward<S>, stack);
    in_place.along_y(device, "to_spectrum", y_forward<S>);
    in_place.along_z(device, "to_spectrum", z_forward<S>, spectra);
  }

  void inverse(const CudaDevice& device, const Complex* spectra, const float* subtrahend,
               float* stack) const {
    along_z(device, "to_space", z_inverse<S>, spectra);
    along_y(device, "to_space", y_inverse<S>);
    along_x(device, "to_space", x_inverse<S>, subtrahend, stack);
  }

  void make_rows(const CudaDevice& device, const EigenTable& table, const float* rho,
                 const Complex* gamma, Root* roots) const {
    along_z(device, "z_apply_roots", z_apply_roots<S>, table, rho, gamma, roots);
    along_y(device, "y_inverse", y_inverse<S>);
  }

  void write_fields(const CudaDevice& device, float* fields) const {
    along_x(device, "fields", x_inverse<S>, nullptr, fields);
  }

  template <unsigned used, unsigned wide>
  void find_residual(const CudaDevice& device, const Mask& mask,
                     const Group<used, wide>* groups) const {
    along_x(device, "x_residual", x_residual<XLines<S>, used, wide>, mask, groups);
    along_y(device, "y_forward", y_forward<S>);
  }

  template <bool kicks>
  void apply_forces(const CudaDevice& device, const char* name, const Forces& forces,
                    const Kick& kick) const {
    along_z(device, name, z_apply_forces<S, kicks>, forces, kick);
  }

 private:
  void along_x(const CudaDevice& device, const char* name, auto kernel, auto... arguments) const {
    launch(device, name, kernel, {RowPairs{pass_.kept, pass_.fields}.blocks, XLines<S>::threads},
           pass_, arguments...);
  }

  void along_y(const CudaDevice& device, const char* name, auto kernel) const {
    launch(device, name, kernel,
           {gh::blocks(pass_.y_lines<S>(), y_block_lines), YLines<S>::threads}, pass_);
  }

  void along_z(const CudaDevice& device, const char* name, auto kernel, auto... arguments) const {
    launch(device, name, kernel, {dim3(S::tiles, pass_.fields), Tile<S>::threads}, pass_,
           arguments...);
  }

  Pass pass_;
};

}  // namespace hmc::pruned
