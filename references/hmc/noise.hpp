// Perturbations of float32 size, and how far they move a result: the source of the allowances that
// cannot be derived.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <span>

#include "references/hmc/records.hpp"

namespace references::hmc {

inline constexpr double float_round_off = 0x1p-24;

// The roundings that a term passes through in a transform: four for each radix-2 level.
std::size_t transform_depth(const Grid& grid);

enum class Rounding : std::uint8_t {
  none,
  arithmetic,   // float32 states, transforms and intensities
  eigenvalues,  // a float32 transform of the correlation, whose small eigenvalues are cancellations
};

// Each function acts in one kind of run, and does nothing in the others.
class Noise {
 public:
  Noise() = default;
  Noise(Rounding kind, std::uint64_t seed) : kind_{kind}, drawn_{seed << 48} {}

  // Arithmetic: gives each value a relative error of its own, of up to so many roundings.
  void add_rounding(std::span<double> values, double roundings);

  // Arithmetic: the same, and a second such error that the values have in common.
  void add_rounding_and_bias(std::span<double> values, double roundings);

  // Eigenvalues: as `scatter`.
  void add_eigenvalue_rounding(std::span<double> values, double roundings);

  // Eigenvalues: a transform spreads its error evenly over a line, so each value gets up to so many
  // roundings of its line's root mean square.
  void add_eigenvalue_line_error(std::span<double> values, const Extents& extents, std::size_t axis,
                                 double roundings);

  [[nodiscard]] bool is_off() const { return kind_ == Rounding::none; }

 private:
  void perturb(std::span<double> values, double gain, double relative);

  Rounding kind_ = Rounding::none;
  std::uint64_t drawn_ = 0;
};

struct Result {
  Reals values;
  Reals scales = {};  // NOLINT(readability-redundant-member-init): of each value, where they differ
};

// A braced list would copy them.
std::vector<Result> results_of(std::same_as<Reals> auto... values) {
  std::vector<Result> results;
  (results.push_back({std::move(values)}), ...);
  return results;
}

// An output, and the largest change of any of its elements in any rerun of each kind.
struct Spread : Result {
  double arithmetic = 0;  // in units of the scales
  double eigenvalues = 0;

  [[nodiscard]] double arithmetic_at(std::size_t i) const {
    return scales.empty() ? arithmetic : arithmetic * scales[i];
  }
};

// An allowance is this many spreads.
inline constexpr double tolerance_in_spreads = 8;

using Computation = std::function<std::vector<Result>(Noise&)>;

// `work` is sites times evaluations: a cheap computation is rerun more often.
std::vector<Spread> spreads_of(const Computation& compute, std::size_t work);

}  // namespace references::hmc
