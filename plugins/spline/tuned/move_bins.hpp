// The bins of a large sweep. An electron is binned once, by the midpoint of its move, so it stays
// within half a step of its bin whether the move is accepted or not. Bins that are adjacent along x
// hold consecutive slots, so the electrons near a box are a few contiguous ranges, one per row.
#pragma once

#include "plugins/spline/common/brick.hpp"
#include "plugins/spline/common/grid.hpp"
#include "plugins/spline/tuned/tiling.hpp"

namespace spline {

inline constexpr int max_move_bins = 2 * max_sort_bins;

struct MoveBins {
  explicit MoveBins(const System& system);

  [[nodiscard]] GH_HOST_DEVICE int number(Vector3<int> bin) const {
    return (bin.z * grid.bins.y + bin.y) * grid.bins.x + bin.x;
  }

  Box domain;
  float reach;  // a little more than the longest two-body cutoff
  Grid grid;
  Vec width;
  Vec per_count;
  int periodic;  // the number of periodic axes, counted from x
};

// Consecutive bins of one row, and the lattice vector that brings them near.
struct Run {
  int first_bin = 0;
  int end_bin = 0;
  Vec shift{};
};

// The rows of bins within reach of a box. Bin indices continue into the neighbouring bricks, so
// every periodic image of a bin is visited once. Along an open axis, the outermost bins also hold
// everything beyond them. Clamping the box's centre into the domain then makes no distance longer.
class NearRows {
 public:
  // What is left of a row: the bins from `x` to `last`.
  struct Row {
    float x, last, y, z;
    [[nodiscard]] GH_HOST_DEVICE bool is_empty() const { return !(x <= last); }
  };

  // The clamps keep the search finite, even for NaN.
  GH_HOST_DEVICE NearRows(const MoveBins& bins, const Box& box)
      : centre_{lower(upper(box.centre - bins.grid.corner, {}), 2 * bins.domain.half)},
        half_{lower(box.half, 2 * bins.domain.half)} {
    const Grid& grid = bins.grid;
    const Span layers =
        span(bins.periodic > 2, centre_.z, half_.z + bins.reach, grid.per_width.z, grid.bins.z);
    first_layer_ = layers.first;
    across_ = floorf(2 * (half_.y + bins.reach) * grid.per_width.y) + 2;
    if (bins.periodic < 2) across_ = fminf(across_, static_cast<float>(grid.bins.y));
    count_ = static_cast<int>((layers.last - layers.first + 1) * across_);
  }

  [[nodiscard]] GH_HOST_DEVICE int count() const { return count_; }

  // The row is empty if `index` is count() or more, or if it is out of reach.
  [[nodiscard]] GH_HOST_DEVICE Row row(const MoveBins& bins, const Brick& brick, int index) const {
    const Grid& grid = bins.grid;
    const float layer = quotient(static_cast<float>(index), 1 / across_);
    const float z = first_layer_ + layer;
    const Vec in_layer = centre_ - quotient(z, bins.per_count.z) * brick.edges()[2];
    const Span rows =
        span(bins.periodic > 1, in_layer.y, half_.y + bins.reach, grid.per_width.y, grid.bins.y);
    const float y = rows.first + (static_cast<float>(index) - layer * across_);
    const float gap_y = gap(in_layer.y, half_.y, y, bins.width.y);
    const float gap_z = gap(centre_.z, half_.z, z, bins.width.z);
    const float rest = bins.reach * bins.reach - gap_y * gap_y - gap_z * gap_z;
    if (index >= count_ || y > rows.last || !(rest > 0)) return {1, 0, 0, 0};
    const float x = in_layer.x - quotient(y, bins.per_count.y) * brick.edges()[1].x;
    const Span along =
        span(bins.periodic > 0, x, half_.x + sqrtf(rest), grid.per_width.x, grid.bins.x);
    return {along.first, along.last, y, z};
  }

  // Removes from the row the bins that lie in one brick, and returns them.
  GH_HOST_DEVICE static Run take(const MoveBins& bins, const Brick& brick, Row& row) {
    if (row.is_empty()) return {};
    const Vec counts = bins.grid.bins.as<float>();
    const Vec image{quotient(row.x, bins.per_count.x), quotient(row.y, bins.per_count.y),
                    quotient(row.z, bins.per_count.z)};
    const Vec bin{row.x - image.x * counts.x, row.y - image.y * counts.y,
                  row.z - image.z * counts.z};
    const float length = fminf(row.last + 1 - row.x, counts.x - bin.x);
    row.x += length;
    const int first = bins.number(bin.as<int>());
    return {first, first + static_cast<int>(length), combine(brick.edges(), image)};
  }

 private:
  struct Span {
    float first, last;
  };

  // Floor division of two small integers. Adding a half keeps rounding errors from changing it.
  GH_HOST_DEVICE static float quotient(float number, float per_divisor) {
    return floorf((number + 0.5f) * per_divisor);
  }

  GH_HOST_DEVICE static float gap(float centre, float half, float bin, float width) {
    return fmaxf(fabsf(centre - (bin + 0.5f) * width) - 0.5f * width - half, 0);
  }

  GH_HOST_DEVICE static Span span(bool is_periodic, float centre, float half, float per_width,
                                  int count) {
    const Span all{floorf((centre - half) * per_width), floorf((centre + half) * per_width)};
    if (is_periodic) return all;
    const auto last = static_cast<float>(count - 1);
    return {fminf(fmaxf(all.first, 0), last), fminf(all.last, last)};
  }

  Vec centre_;  // from the grid's corner
  Vec half_;
  float first_layer_;
  float across_;  // rows in each layer
  int count_;
};

}  // namespace spline
