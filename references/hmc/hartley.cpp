#include "references/hmc/hartley.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

#include "gpuharness/parallel.hpp"

namespace references::hmc {
namespace {

// Neighbouring lines are transformed together, so that whole cache lines and vectors are used.
constexpr std::size_t bundle_lines = 16;

// The cosine and sine of 2 pi i / n, for each i below n.
std::vector<std::pair<double, double>> circle_of(std::size_t n) {
  std::vector<std::pair<double, double>> circle;
  for (std::size_t i = 0; i < n; ++i) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(n);
    circle.emplace_back(std::cos(angle), std::sin(angle));
  }
  return circle;
}

// One element of each line. A copy of a known length needs no loop.
void copy_lines(const double* from, std::size_t from_step, double* to, std::size_t to_step,
                std::size_t lines) {
  if (from_step == to_step && lines == bundle_lines) {
    std::memcpy(to, from, bundle_lines * sizeof(double));
    return;
  }
  for (std::size_t line = 0; line < lines; ++line) to[line * to_step] = from[line * from_step];
}

// Transforms the lines of one plane. If `stored` is less than their length, they are even
// functions.
struct PlaneTransform {
  const std::vector<std::pair<double, double>>& circle;
  std::size_t stored;
  std::size_t step_along;
  std::size_t step_across;
  std::size_t length = circle.size();
  Reals rows = Reals(length * bundle_lines);  // row a holds element a of every line
  Reals merged = Reals(rows.size());

  // The rows hold the transforms, of length m, of interleaved subsequences. This merges them p at a
  // time. If H_r is the transform of the elements r, r + p, r + 2p and so on, the whole has
  //   H(k) = sum over r of H_r(k) cos(2 pi r k / pm) + H_r(-k) sin(2 pi r k / pm).
  void merge(std::size_t m, std::size_t p) {
    const std::size_t sequences = length / (m * p);
    const std::size_t width = sequences * bundle_lines;
    for (std::size_t k = 0, own = 0; k < m * p; ++k, own = own + 1 == m ? 0 : own + 1) {
      const double* at_k = &rows[own * p * width];
      const double* at_minus_k = &rows[(own == 0 ? 0 : m - own) * p * width];
      double* const out = &merged[k * width];
      for (std::size_t r = 1, turn = 0; r < p; ++r) {
        turn += k * sequences;
        if (turn >= length) turn -= length;
        const double cosine = circle[turn].first;
        const double sine = circle[turn].second;
        const double* sum = r == 1 ? at_k : out;
#pragma omp simd
        for (std::size_t i = 0; i < width; ++i)
          out[i] = sum[i] + at_k[r * width + i] * cosine + at_minus_k[r * width + i] * sine;
      }
    }
    rows.swap(merged);
  }

  // The same for p = 2, where H(k) and H(k + m) share their products.
  void merge_pairs(std::size_t m) {
    const std::size_t sequences = length / (2 * m);
    const std::size_t width = sequences * bundle_lines;
    for (std::size_t k = 0; k < m; ++k) {
      const double* at_k = &rows[2 * k * width];
      const double* at_minus_k = &rows[2 * (k == 0 ? 0 : m - k) * width];
      double* const out = &merged[k * width];
      const double cosine = circle[k * sequences].first;
      const double sine = circle[k * sequences].second;
#pragma omp simd
      for (std::size_t i = 0; i < width; ++i) {
        const double even = at_k[i];
        const double odd = at_k[width + i] * cosine + at_minus_k[width + i] * sine;
        out[i] = even + odd;
        out[m * width + i] = even - odd;
      }
    }
    rows.swap(merged);
  }

  void bundle(double* first, std::size_t lines) {
    if (lines < bundle_lines) std::ranges::fill(rows, 0);
    for (std::size_t a = 0; a < length; ++a) {
      const double* from = first + (a < stored ? a : length - a) * step_along;
      copy_lines(from, step_across, &rows[a * bundle_lines], 1, lines);
    }
    for (std::size_t m = 1, p = 2; m < length; m *= p) {
      while (length / m % p != 0) ++p;
      p == 2 ? merge_pairs(m) : merge(m, p);
    }
    for (std::size_t a = 0; a < stored; ++a)
      copy_lines(&rows[a * bundle_lines], 1, first + a * step_along, step_across, lines);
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
  const auto circle = circle_of(extents_[axis]);
  gh::parallel_ranges(lines[outer], grain, [&](std::size_t begin, std::size_t end) {
    PlaneTransform plane{circle, stored[axis], steps[axis], steps[across]};
    for (std::size_t i = begin; i < end; ++i) {
      for (std::size_t line = 0; line < lines[across]; line += bundle_lines) {
        plane.bundle(&values[i * steps[outer] + line * steps[across]],
                     std::min(bundle_lines, lines[across] - line));
      }
    }
  });
}

}  // namespace references::hmc
