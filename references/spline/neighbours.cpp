#include "references/spline/neighbours.hpp"

#include <numeric>
#include <utility>

namespace references::spline {

Neighbours::Neighbours(const Cell& cell, std::span<const Point> particles, double usual_reach)
    : cell_{cell}, sites_(particles.size()), slots_(particles.size()) {
  if (particles.empty()) return;
  choose_axes(particles, usual_reach);
  starts_.resize(number(axes_[0].bins, 0, 0) + 1);
  for (std::size_t p = 0; p < particles.size(); ++p) {
    const Point at = cell.wrapped(particles[p]);
    const auto bin = [&](int k) { return axes_[k].bin_of(dot(at, cell.duals[k])); };
    slots_[p] = number(bin(0), bin(1), bin(2));
    ++starts_[slots_[p]];
  }
  // Each bin is filled from its end, so afterwards its entry in `starts_` is its start.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  for (int p = 0; p < std::ssize(particles); ++p) {
    slots_[p] = --starts_[slots_[p]];
    sites_[slots_[p]] = {cell.wrapped(particles[p]), p, true};
  }
}

// Bins are half the reach wide, or wide enough to hold four particles on average. A search reads
// consecutive bins along the last axis as one range, so finer bins on that axis cost nothing.
void Neighbours::choose_axes(std::span<const Point> particles, double usual_reach) {
  Point spans{1, 1, 1};
  for (int k = 0; k < 3; ++k) {
    if (cell_.is_periodic[k]) continue;
    const auto coordinate = [&](const Point& x) { return dot(x, cell_.duals[k]); };
    const auto [low, high] = std::ranges::minmax(particles, {}, coordinate);
    axes_[k].origin = coordinate(low);
    spans[k] = std::max(coordinate(high) - coordinate(low), usual_reach);
  }
  double width = usual_reach / 2;
  const auto bins = [&](int k) {
    return std::max(std::floor(spans[k] / cell_.dual_lengths[k] / width), 1.0);
  };
  const double most = std::max(static_cast<double>(particles.size()) / 4, 1.0);
  while (bins(0) * bins(1) * bins(2) > most) width *= 1.25;
  for (int k = 0; k < 3; ++k) {
    axes_[k].bins = static_cast<int>(bins(k)) * (k == 2 ? 8 : 1);
    axes_[k].per_width = axes_[k].bins / spans[k];
  }
}

template <class Visit>
void Neighbours::for_each_run(double reach, const Point& point, const Visit& visit) const {
  const Point home = cell_.wrapped(point);
  // Coordinate k of a vector of length r is at most r times the length of dual vector k.
  const auto for_each_copy = [&](int k, const Point& from, const auto& use) {
    const double centre = dot(home, cell_.duals[k]);
    const double low = centre - reach * cell_.dual_lengths[k];
    const double high = centre + reach * cell_.dual_lengths[k];
    const int last = cell_.is_periodic[k] ? static_cast<int>(high) : 0;
    for (int copy = cell_.is_periodic[k] ? -static_cast<int>(1 - low) : 0; copy <= last; ++copy) {
      use(minus_scaled(from, copy, cell_.edges[k]), axes_[k].bin_of(low - copy),
          axes_[k].bin_of(high - copy) + 1);
    }
  };
  for_each_copy(0, home, [&](const Point& along_a, int first_i, int end_i) {
    for_each_copy(1, along_a, [&](const Point& along_b, int first_j, int end_j) {
      for_each_copy(2, along_b, [&](const Point& from, int first_k, int end_k) {
        for (int i = first_i; i < end_i; ++i) {
          for (int j = first_j; j < end_j; ++j) {
            visit(from, starts_[number(i, j, first_k)], starts_[number(i, j, end_k)]);
          }
        }
      });
    });
  });
}

void Neighbours::within(double reach, const Point& point, const Use& use) const {
  if (sites_.empty()) return;
  std::array<Found, max_at_once> found;  // NOLINT(*-member-init): written before it is read
  std::size_t count = 0;
  const auto hand_over = [&] { use(std::span{found}.first(std::exchange(count, 0))); };
  for_each_run(reach, point, [&](const Point from, int begin, int end) {
    const std::span run{sites_.data() + begin, sites_.data() + end};
    const auto is_near = [&](const Site& site) {
      const Point d = minus_scaled(from, 1, site.at);
      return dot(d, d) < reach * reach;
    };
    for_each_if(run, is_near, [&](const Site& site) {
      if (!site.is_present) return;
      found[count] = {minus_scaled(from, 1, site.at), site.particle};
      if (++count == found.size()) hand_over();
    });
  });
  hand_over();
}

}  // namespace references::spline
