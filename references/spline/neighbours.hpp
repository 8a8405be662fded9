// Finds every image of every particle within a distance of a point. The particles are binned by
// their fractional coordinates, and a search reads each bin, in each copy of the cell, that could
// hold one. It has no notion of a nearest image.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "references/spline/cell.hpp"

namespace references::spline {

// Calls visit(item) for each item that passes. The results of range tests are unpredictable, so
// they are collected as bits, which avoids a mispredicted branch per item.
template <class Item, class Test, class Visit>
void for_each_if(std::span<const Item> items, const Test& passes, const Visit& visit) {
  for (std::size_t first = 0; first < items.size(); first += 64) {
    std::uint64_t bits = 0;
    for (std::size_t k = std::min(first + 64, items.size()); k > first; --k) {
      bits = 2 * bits + static_cast<std::uint64_t>(passes(items[k - 1]));
    }
    for (; bits != 0; bits &= bits - 1) visit(items[first + std::countr_zero(bits)]);
  }
}

class Neighbours {
 public:
  // `usual_reach` sets the size of the bins, which affects only the speed.
  Neighbours(const Cell& cell, std::span<const Point> particles, double usual_reach);

  // All particles are present at first. A search skips those that are not.
  void set_present(int particle, bool is_present) {
    sites_[slots_[particle]].is_present = is_present;
  }

  struct Found {
    Point d;  // from the particle's image to the point
    int particle;
  };

  static constexpr int max_at_once = 512;
  using Use = std::function<void(std::span<const Found>)>;

  // Calls `use` with batches of all the images that are nearer than `reach`.
  void within(double reach, const Point& point, const Use& use) const;

 private:
  struct Site {
    Point at;  // wrapped
    int particle;
    bool is_present;
  };

  // Equal bins along one coordinate. Coordinates beyond them go to the outermost bins.
  struct Axis {
    double origin = 0;
    double per_width = 0;
    int bins = 1;

    [[nodiscard]] int bin_of(double coordinate) const {
      return static_cast<int>(std::clamp((coordinate - origin) * per_width, 0.0, bins - 1.0));
    }
  };

  // Calls visit(the point as seen from a copy of the cell, first slot, end slot).
  template <class Visit>
  void for_each_run(double reach, const Point& point, const Visit& visit) const;

  [[nodiscard]] int number(int i, int j, int k) const {
    return (i * axes_[1].bins + j) * axes_[2].bins + k;
  }

  void choose_axes(std::span<const Point> particles, double usual_reach);

  Cell cell_;
  std::array<Axis, 3> axes_;
  std::vector<int> starts_;  // each bin's first slot, and the end of the last
  std::vector<Site> sites_;
  std::vector<int> slots_;  // of each particle
};

}  // namespace references::spline
