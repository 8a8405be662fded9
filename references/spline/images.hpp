// Finds every periodic image within a distance by trying each lattice shift that could give one.
// It takes the basis as it comes, and has no notion of a nearest image.
#pragma once

#include <cmath>
#include <optional>

#include "references/spline/system.hpp"

namespace references::spline {

inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline double length(const Point& a) { return std::sqrt(dot(a, a)); }

class Images {
 public:
  explicit Images(const std::optional<Lattice>& lattice);

  // Fractional coordinates in [0, 1]. An open cell keeps the position.
  [[nodiscard]] Point located(const Point& position) const;

  // The size of the numbers that a kernel subtracts, when no particle is further out than this.
  [[nodiscard]] double scale(double furthest) const { return is_open_ ? furthest : edge_sum_; }

  // Calls visit(d, r) for each image d of a - b that is shorter than `reach`. Both are located.
  template <class Visit>
  void within(double reach, const Point& a, const Point& b, const Visit& visit) const {
    const Point f{a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    const auto consider = [&](const Point& d) {
      if (dot(d, d) < reach * reach) visit(d, length(d));
    };
    if (is_open_) return consider(f);

    // Coordinate k of a vector of length r is at most r times the length of dual vector k.
    const Point most{reach * dual_lengths_[0], reach * dual_lengths_[1], reach * dual_lengths_[2]};
    for (int i = lowest(f[0], most[0]); f[0] + i <= most[0]; ++i) {
      for (int j = lowest(f[1], most[1]); f[1] + j <= most[1]; ++j) {
        for (int k = lowest(f[2], most[2]); f[2] + k <= most[2]; ++k) {
          const Point image{f[0] + i, f[1] + j, f[2] + k};
          consider({dot(image, columns_[0]), dot(image, columns_[1]), dot(image, columns_[2])});
        }
      }
    }
  }

 private:
  // The least n for which f + n is above -most. The cast rounds down, as f >= -1.
  static int lowest(double f, double most) { return 1 - static_cast<int>(f + most + 1); }

  bool is_open_;
  Lattice columns_{};
  Lattice duals_{};
  Point dual_lengths_{};
  double edge_sum_ = 0;
};

}  // namespace references::spline
