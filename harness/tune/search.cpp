#include "harness/tune/search.hpp"

#include <algorithm>
#include <limits>

namespace gpuharness {
namespace {

class GridWalk {
 public:
  explicit GridWalk(const KnobSearch& search) : search_{search}, best_{search.start} {}

  GridTimes run() {
    visit(search_.start);
    for (GridPoint point(best_.size()); !has_winner() && search_.has_time();) {
      visit(point);
      if (!advance(point)) break;
    }
    for (GridPoint before; before != best_ && has_winner();) {
      before = best_;
      for (std::size_t knob = 0; knob < best_.size(); ++knob) search_along(knob);
      if (before == best_) search_diagonals();
    }
    return times_;
  }

 private:
  static constexpr double clearly_slower = 1.15;
  static constexpr double infinitely_slow = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool has_winner() const { return best_s_ < infinitely_slow; }

  bool advance(GridPoint& point) const {
    for (std::size_t knob = 0; knob < point.size(); ++knob) {
      if (++point[knob] < search_.extents[knob]) return true;
      point[knob] = 0;
    }
    return false;
  }

  // Moves the point by one value of the knob. Returns false if that leaves the grid.
  bool step(GridPoint& point, std::size_t knob, int direction) const {
    point[knob] += static_cast<std::size_t>(direction);
    return point[knob] < search_.extents[knob];
  }

  double visit(const GridPoint& point) {
    if (!times_.contains(point)) {
      if (!times_.empty() && !search_.has_time()) return infinitely_slow;
      times_[point] = search_.measure(point);
    }
    const double seconds = times_[point].value_or(infinitely_slow);
    if (seconds < best_s_) std::tie(best_, best_s_) = std::tie(point, seconds);
    return seconds;
  }

  void search_along(std::size_t knob) {
    const GridPoint centre = best_;
    for (const int direction : {1, -1}) {
      int slower_in_a_row = 0;
      for (GridPoint point = centre; slower_in_a_row < 2 && step(point, knob, direction);) {
        const double seconds = visit(point);
        slower_in_a_row = seconds > clearly_slower * best_s_ ? slower_in_a_row + 1 : 0;
      }
    }
  }

  void search_diagonals() {
    const GridPoint centre = best_;
    for (std::size_t first = 0; first < centre.size(); ++first) {
      for (std::size_t second = 0; second < first; ++second) {
        for (const auto& [a, b] : {std::pair{1, -1}, {-1, 1}, {1, 1}, {-1, -1}}) {
          GridPoint point = centre;
          if (step(point, first, a) && step(point, second, b)) visit(point);
        }
      }
    }
  }

  const KnobSearch& search_;
  GridTimes times_;
  GridPoint best_;
  double best_s_ = infinitely_slow;
};

}  // namespace

GridTimes search_knobs(const KnobSearch& search) { return GridWalk{search}.run(); }

std::vector<GridPoint> finalists(const GridTimes& times) {
  std::vector<std::pair<double, GridPoint>> ranked;
  for (const auto& [point, seconds] : times) {
    if (seconds) ranked.emplace_back(*seconds, point);
  }
  std::ranges::sort(ranked);
  std::vector<GridPoint> best;
  for (const auto& [seconds, point] : ranked) {
    if (best.size() < 3 && seconds <= 1.03 * ranked.front().first) best.push_back(point);
  }
  return best;
}

}  // namespace gpuharness
