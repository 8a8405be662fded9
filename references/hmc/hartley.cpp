#include "references/hmc/hartley.hpp"

#include <algorithm>
#include <complex>
#include <unsupported/Eigen/FFT>

#include "gpuharness/parallel.hpp"

namespace references::hmc {
namespace {

// Neighbouring lines are copied out together, so that whole cache lines are used.
constexpr std::size_t bundle_lines = 16;

// Replaces the real and the imaginary part of a line by their Hartley transforms.
void transform_pair(Eigen::FFT<double>& fft, std::span<std::complex<double>> line,
                    std::span<std::complex<double>> fourier) {
  if (line.size() == 1) return;  // Eigen 3.4 cannot transform a single value
  fft.fwd(fourier.data(), line.data(), std::ssize(line));
  for (std::size_t k = 0; k < line.size(); ++k) {
    const std::complex<double> a = fourier[k];
    const std::complex<double> b = fourier[k == 0 ? 0 : line.size() - k];
    line[k] = {(a.real() + b.real() - a.imag() + b.imag()) / 2,
               (a.imag() + b.imag() + a.real() - b.real()) / 2};
  }
}

// Transforms the lines of one plane. If `stored` is less than `length`, the lines are even
// functions.
struct PlaneTransform {
  Eigen::FFT<double> fft;  // each thread needs a copy, because it has its own scratch memory
  std::size_t length;
  std::size_t stored;
  std::size_t step_along;
  std::size_t step_across;
  std::vector<std::complex<double>> pairs =
      std::vector<std::complex<double>>((bundle_lines / 2 + 1) * length);

  double& element(std::size_t line, std::size_t a) {
    return reinterpret_cast<double*>(&pairs[line / 2 * length + a])[line % 2];
  }

  void bundle(double* first, std::size_t lines) {
    for (std::size_t a = 0; a < length; ++a) {
      const double* from = first + (a < stored ? a : length - a) * step_along;
      for (std::size_t line = 0; line < lines; ++line) element(line, a) = from[line * step_across];
      if (lines % 2 == 1) element(lines, a) = 0;
    }
    const std::span all{pairs};
    for (std::size_t pair = 0; 2 * pair < lines; ++pair) {
      transform_pair(fft, all.subspan(pair * length, length), all.last(length));
    }
    for (std::size_t a = 0; a < stored; ++a) {
      double* to = first + a * step_along;
      for (std::size_t line = 0; line < lines; ++line) to[line * step_across] = element(line, a);
    }
  }
};

}  // namespace

void Hartley::transform(std::span<double> values, const Extents& support,
                        const Extents& wanted) const {
  Extents lines = support;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    along(axis, values, extents_, lines);
    lines[axis] = wanted[axis];
  }
}

void Hartley::transform_even(std::span<double> octant, std::size_t axis) const {
  const Extents stored = octant_of(extents_);
  along(axis, octant, stored, stored);
}

void Hartley::along(std::size_t axis, std::span<double> values, const Extents& stored,
                    const Extents& lines) const {
  const Extents steps{1, stored[0], stored[0] * stored[1]};
  const std::size_t across = axis == 0 ? 1 : 0;
  const std::size_t outer = axis == 2 ? 1 : 2;
  const std::size_t grain = 1 + 8192 / (lines[across] * extents_[axis]);
  gh::parallel_ranges(lines[outer], grain, [&](std::size_t begin, std::size_t end) {
    PlaneTransform plane{{}, extents_[axis], stored[axis], steps[axis], steps[across]};
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t line = 0; line < lines[across]; line += bundle_lines) {
        plane.bundle(&values[i * steps[outer] + line * steps[across]],
                     std::min(bundle_lines, lines[across] - line));
      }
    }
  });
}

}  // namespace references::hmc
