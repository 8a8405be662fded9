// Estimates the tolerances that cannot be derived: it injects errors of float32 size into the
// reference, and measures how far they move the result.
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
  arithmetic,  // float32 states, transforms and intensities
  // A float32 transform of the correlation, whose small eigenvalues come from cancellation.
  eigenvalues,
};

// Injects errors. Each function is active for one kind of Rounding, and does nothing for the
// others.
class Noise {
 public:
  Noise() = default;
  Noise(Rounding kind, std::uint64_t seed) : kind_{kind}, drawn_{seed << 48} {}

  // For Rounding::arithmetic. Gives each value an independent relative error of up to `roundings`.
  void add_rounding(std::span<double> values, double roundings);

  // For Rounding::arithmetic. Also adds a second such error that all the values share.
  void add_rounding_and_bias(std::span<double> values, double roundings);

  // For Rounding::eigenvalues. Otherwise the same as add_rounding.
  void add_eigenvalue_rounding(std::span<double> values, double roundings);

  // For Rounding::eigenvalues. A transform spreads its error evenly over a line, so each value gets
  // up to `roundings` roundings of its line's root mean square.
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

// Moves the values into a list. A braced list would copy them.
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

// The tolerance is this multiple of the spread.
inline constexpr double tolerance_in_spreads = 8;

using Computation = std::function<std::vector<Result>(Noise&)>;

// `work` is the number of sites times the number of evaluations. A cheap computation is rerun more
// often.
std::vector<Spread> spreads_of(const Computation& compute, std::size_t work);

}  // namespace references::hmc
