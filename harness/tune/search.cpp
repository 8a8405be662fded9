#include "harness/tune/search.hpp"

#include <algorithm>
#include <limits>

namespace gpuharness {
namespace {

class Walk {
 public:
  explicit Walk(const KnobSearch& search) : search_{search}, best_{search.start} {}

  GridTimes run() {
    visit(search_.start);
    for (GridPoint point(best_.size()); !has_winner() && search_.has_time();) {
      visit(point);
      if (!advance(point)) break;
    }
    for (GridPoint before; before != best_ && has_winner();) {
      before = best_;
      for (std::size_t knob = 0; knob < best_.size(); ++knob) along(knob);
      if (before == best_) diagonals();
    }
    return times_;
  }

 private:
  static constexpr double clearly_slower = 1.15;
  static constexpr double never = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool has_winner() const { return best_s_ < never; }

  bool advance(GridPoint& point) const {
    for (std::size_t knob = 0; knob < point.size(); ++knob) {
      if (++point[knob] < search_.extents[knob]) return true;
      point[knob] = 0;
    }
    return false;
  }

  // False at the grid's edge.
  bool step(GridPoint& point, std::size_t knob, int direction) const {
    point[knob] += static_cast<std::size_t>(direction);
    return point[knob] < search_.extents[knob];
  }

  double visit(const GridPoint& point) {
    if (!times_.contains(point)) {
      if (!times_.empty() && !search_.has_time()) return never;
      times_[point] = search_.measure(point);
    }
    const double seconds = times_[point].value_or(never);
    if (seconds < best_s_) std::tie(best_, best_s_) = std::tie(point, seconds);
    return seconds;
  }

  void along(std::size_t knob) {
    const GridPoint centre = best_;
    for (const int direction : {1, -1}) {
      int losers = 0;
      for (GridPoint point = centre; losers < 2 && step(point, knob, direction);) {
        const double seconds = visit(point);
        losers = seconds > clearly_slower * best_s_ ? losers + 1 : 0;
      }
    }
  }

  void diagonals() {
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
  double best_s_ = never;
};

}  // namespace

GridTimes search_knobs(const KnobSearch& search) { return Walk{search}.run(); }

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
