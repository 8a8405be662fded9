// The counterpart of SpectralPosterior on pruned transforms, which visit only the box. A step is
// five passes, none of which writes a whole field, and one small kernel for the scalars.
#pragma once

#include "plugins/hmc/common/spectral/posterior.hpp"
#include "plugins/hmc/tuned/forces.cuh"
#include "plugins/hmc/tuned/residual.cuh"

namespace hmc::pruned {

inline constexpr unsigned max_scalars = max_covariates + 2 * max_fields;

// Each warp finishes the sum for one scalar's gradient. Then one thread per scalar calls the
// functor.
template <class Functor>
__global__ void __launch_bounds__(32 * max_scalars)
    with_sums(Totals<1> counts, Totals<2> overlaps, Functor functor) {
  wait_for_earlier_kernels();
  const unsigned warp = threadIdx.x / 32;
  const bool is_count = warp < counts.rows;
  const unsigned row = is_count ? warp : warp - counts.rows;
  const unsigned blocks = is_count ? counts.blocks : overlaps.blocks;
  const double* partials = (is_count ? counts.partials : overlaps.partials) + row * blocks;
  double total = 0;
  for (unsigned first = threadIdx.x % 32; first < blocks; first += 32 * 16) {
    std::array<double, 16> terms;
#pragma unroll
    for (unsigned n = 0; n < 16; ++n)
      terms[n] = first + 32 * n < blocks ? partials[first + 32 * n] : 0;
#pragma unroll
    for (const double term : terms) total += term;
  }
  total = warp_sum(total);
  if (threadIdx.x % 32 == 0) (is_count ? counts.values : overlaps.values)[row] = total;
  __syncthreads();
  if (threadIdx.x < blockDim.x / 32) functor(threadIdx.x);
}

// Passes owns the layout of the spectra, and launches the kernels. As constructed, it transforms
// the whole grid, with `forward` and `inverse`. The inverse is normalised, and subtracts a stack
// unless that is null. keeping(box) returns the pruned passes, of which a step calls `make_rows`,
// `find_residual` and `apply_forces` in turn.
template <class Passes>
class PrunedPosterior : public Likelihood<CudaDevice> {
 public:
  PrunedPosterior(const Design& design, const gh::Setup& setup, const float* random_effects)
      : Likelihood{design, setup, random_effects, items_for(Passes::tiles(design.sizes.grid))},
        whole_{setup, sizes},
        pruned_{whole_.keeping(sizes.box)},
        table_{EigenTable::make<CudaDevice>(sizes, setup, whole_.octant_places())},
        roots_{setup.scratch<Root>(sizes.fields * table_.places)},
        gamma_{setup.scratch<Complex>(spectrum_values())},
        groups_{setup.scratch<Group<max_fields, max_covariates>>(intensities.studies().groups)},
        q_sums_{setup, sizes.covariates, items_for(RowPairs{sizes.box, sizes.fields}.blocks)},
        mask_{upload_mask(design, setup)} {
    setup.depth(0);  // the correlation is transformed in double
  }

  [[nodiscard]] Complex* gamma() const { return gamma_; }
  [[nodiscard]] unsigned spectrum_values() const { return whole_.spectrum_values(); }
  [[nodiscard]] unsigned norm_items() const { return whole_.norm_items(); }
  [[nodiscard]] auto norms(const Complex* momentum) const { return whole_.norms(gamma_, momentum); }

  void to_spectrum(const CudaDevice& device, const float* stack, Complex* spectra) const {
    whole_.forward(device, stack, spectra);
  }

  void to_space(const CudaDevice& device, const Complex* spectra, float* stack) const {
    whole_.inverse(device, spectra, nullptr, stack);
  }

  void load(const CudaDevice& device, const Point<const float*>& at) const {
    load_scalars(device, at);
    to_spectrum(device, at.gamma, gamma_);
  }

  // Writes the fields only inside the box.
  void make_fields(const CudaDevice& device) const {
    make_rows(device);
    pruned_.write_fields(device, field);
  }

  // Does the work of a step, and also computes each study's expected count, which the energy and
  // the Gibbs step need.
  void evaluate(const CudaDevice& device) const {
    find_residual(device, [&](const CudaDevice& on) { make_fields(on); });
    intensities.find_levels(device, terms.scalars, alpha);
    intensities.find_residual(device, sigma(), field, nullptr);
    find_counts(device);
  }

  void advance(const CudaDevice& device, const Kick& kick, const MoveScalars& move) const {
    pruned_.template apply_forces<true>(device, "z_kick_and_drift", forces(), kick);
    finish(device, "move_scalars", move);
  }

  void step(const CudaDevice& device, const Kick& kick, const MoveScalars& move) const {
    find_residual(device, [&](const CudaDevice& on) { make_rows(on); });
    advance(device, kick, move);
  }

  void write_gradient(const CudaDevice& device, const float* at, const Point<float*>& out) const {
    find_residual(device, [&](const CudaDevice& on) { make_rows(on); });
    pruned_.template apply_forces<false>(device, "z_smooth_residual", forces(), Kick{});
    whole_.inverse(device, gamma_, at, out.gamma);
    finish(device, "finish", WriteGradient{terms, out});
  }

 private:
  // The number of items for which a Totals has one partial sum per block of a pass.
  static constexpr unsigned items_for(unsigned blocks) { return blocks * block_items; }

  Mask upload_mask(const Design& design, const gh::Setup& setup) const {
    const MaskByBlock by_block{design, whole_.line_layout()};
    return {setup.upload(by_block.voxels),
            setup.upload(by_block.first_voxel),
            setup.upload(by_block.inside),
            intensities.studies().foci,
            sigma(),
            intensities.studies().groups,
            sizes.covariates,
            q_sums_.partials};
  }

  void make_rows(const CudaDevice& device) const {
    pruned_.make_rows(device, table_, rho(), gamma_, roots_);
  }

  // `make` must leave the fields in the rows. This function leaves the residual in the columns.
  template <class Make>
  void find_residual(const CudaDevice& device, const Make& make) const {
    if (sizes.fields <= 3 && sizes.covariates <= 4) {
      find_residual_for<3, 4>(device, make);
    } else {
      find_residual_for<max_fields, max_covariates>(device, make);
    }
  }

  template <unsigned used, unsigned wide, class Make>
  void find_residual_for(const CudaDevice& device, const Make& make) const {
    const WeighGroups<used, wide> weigh{intensities.studies(), terms.scalars, alpha,
                                        static_cast<Group<used, wide>*>(groups_)};
    device.in_parallel([&](const CudaDevice& on) { on.each("levels", weigh.groups * wide, weigh); },
                       make);
    pruned_.find_residual(device, mask_, weigh.out);
  }

  [[nodiscard]] Forces forces() const { return {sigma(), roots_, gamma_, overlaps}; }

  template <class Functor>
  void finish(const CudaDevice& device, const char* name, Functor functor) const {
    functor.counts = q_sums_.values;
    launch(device, name, with_sums<Functor>, {1, 32 * sizes.scalars()}, q_sums_, overlaps, functor);
  }

  Passes whole_;
  Passes pruned_;
  EigenTable table_;
  Root* roots_;  // the roots from which the latest fields were made
  Complex* gamma_;
  void* groups_;  // an array of Group, sized for its largest instantiation
  Totals<1> q_sums_;
  Mask mask_;
};

}  // namespace hmc::pruned
