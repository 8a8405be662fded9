// The passes for a grid that is not compiled in. posterior.cuh describes the interface.
#pragma once

#include "plugins/hmc/tuned/general/x_passes.cuh"
#include "plugins/hmc/tuned/general/y_passes.cuh"
#include "plugins/hmc/tuned/general/z_passes.cuh"
#include "plugins/hmc/tuned/residual.cuh"

namespace hmc::pruned::general {

// The most dynamic shared memory that a kernel may ask for. The rest is for its static arrays.
inline unsigned shared_limit() {
  int device = 0;
  int bytes = 0;
  gh::check(cudaGetDevice(&device));
  gh::check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  return bytes - (20 << 10);
}

inline std::size_t x_bytes(unsigned length) {
  return sizeof(Complex) * x_block_lines * x_layout(length).pitch;
}
inline std::size_t interleaved_bytes(unsigned length) {
  return sizeof(Complex) * block_lines * length;
}

inline bool supports(Extents grid) {
  return std::max(x_bytes(grid.x), interleaved_bytes(std::max(grid.y, grid.z))) <= shared_limit() &&
         !radices_of(grid.x).empty() && !radices_of(grid.y).empty() && !radices_of(grid.z).empty();
}

class Passes {
 public:
  static unsigned tiles(Extents grid) { return Layout{grid}.tiles; }

  Passes(const gh::Setup& setup, const Sizes& sizes)
      : pass_{Layout{sizes.grid},
              sizes.fields,
              sizes.grid,
              make_plan(setup, sizes.grid.x),
              make_plan(setup, sizes.grid.y),
              make_plan(setup, sizes.grid.z),
              nullptr},
        shared_limit_{shared_limit()} {
    pass_.planes = setup.scratch<Pair>(spectrum_values() / 2);
  }

  [[nodiscard]] Passes keeping(Extents box) const {
    Passes pruned = *this;
    pruned.pass_.kept = box;
    return pruned;
  }

  [[nodiscard]] unsigned spectrum_values() const { return 2 * pass_.fields * norm_items(); }
  [[nodiscard]] std::vector<unsigned> octant_places() const { return pass_.octant_places(); }
  [[nodiscard]] LineLayout line_layout() const { return x_layout(pass_.grid.x); }
  [[nodiscard]] unsigned norm_items() const { return pass_.tiles * pass_.tile_pairs(); }
  [[nodiscard]] TileNorms norms(const Complex* gamma, const Complex* momentum) const {
    return {pass_, gamma, momentum};
  }

  void forward(const CudaDevice& device, const float* stack, Complex* spectra) const {
    along_x(device, "to_spectrum", x_forward, stack);
    along_y(device, "to_spectrum", y_forward);
    along_z(device, "to_spectrum", z_forward, spectra);
  }

  void inverse(const CudaDevice& device, const Complex* spectra, const float* subtrahend,
               float* stack) const {
    along_z(device, "to_space", z_inverse, spectra);
    along_y(device, "to_space", y_inverse);
    along_x(device, "to_space", x_inverse, subtrahend, stack);
  }

  void make_rows(const CudaDevice& device, const EigenTable& table, const float* rho,
                 const Complex* gamma, Root* roots) const {
    along_z(device, "z_apply_roots", z_apply_roots, table, rho, gamma, roots);
    along_y(device, "y_inverse", y_inverse);
  }

  void write_fields(const CudaDevice& device, float* fields) const {
    along_x(device, "fields", x_inverse, nullptr, fields);
  }

  template <unsigned used, unsigned wide>
  void find_residual(const CudaDevice& device, const Mask& mask,
                     const Group<used, wide>* groups) const {
    along_x(device, "x_residual", x_residual<XLines, used, wide>, mask, groups);
    along_y(device, "y_forward", y_forward);
  }

  template <bool kicks>
  void apply_forces(const CudaDevice& device, const char* name, const Forces& forces,
                    const Kick& kick) const {
    along_z(device, name, z_apply_forces<kicks>, forces, kick);
  }

 private:
  static LinePlan make_plan(const gh::Setup& setup, unsigned length) {
    const std::vector<unsigned> factors = radices_of(length);
    std::uint64_t bytes = 0;
    for (std::size_t i = 0; i < factors.size(); ++i) bytes |= std::uint64_t{factors[i]} << 8 * i;
    return {length, static_cast<unsigned>(factors.size()), bytes,
            setup.upload(roots_of_unity(length)), setup.upload(wave_slots(factors))};
  }

  void along_x(const CudaDevice& device, const char* name, auto kernel, auto... arguments) const {
    launch_wide(device, name, kernel, RowPairs{pass_.kept, pass_.fields}.blocks, XLines::threads,
                x_bytes(pass_.grid.x), arguments...);
  }

  void along_y(const CudaDevice& device, const char* name, auto kernel) const {
    launch_wide(device, name, kernel, gh::blocks(YLine::lines(pass_), block_lines), block_threads,
                interleaved_bytes(pass_.grid.y));
  }

  void along_z(const CudaDevice& device, const char* name, auto kernel, auto... arguments) const {
    launch_wide(device, name, kernel, dim3(pass_.tiles, pass_.fields), block_threads,
                interleaved_bytes(pass_.grid.z), arguments...);
  }

  void launch_wide(const CudaDevice& device, const char* name, auto kernel, dim3 blocks,
                   unsigned threads, std::size_t bytes, auto... arguments) const {
    gh::check(
        cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_limit_));
    launch(device, name, kernel, {blocks, threads, bytes}, pass_, arguments...);
  }

  Pass pass_;
  unsigned shared_limit_;
};

}  // namespace hmc::pruned::general
