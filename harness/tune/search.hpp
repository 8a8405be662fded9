// A local search over a grid of knob values, which measures only a few of its points.
//
// From the best point so far it varies one knob at a time, and gives up a direction after two
// clearly slower points in a row. Knobs often trade off against each other, so it then tries the
// diagonal neighbours. It ends when neither step finds a better point.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace gpuharness {

using GridPoint = std::vector<std::size_t>;  // for each knob, an index into its values

// Seconds, or nothing for a point that does not pass.
using GridTimes = std::map<GridPoint, std::optional<double>>;

struct KnobSearch {
  std::vector<std::size_t> extents;
  GridPoint start;  // it is always measured
  std::function<std::optional<double>(const GridPoint&)> measure;
  std::function<bool()> has_time;
};

// No point is measured twice. If the start fails, the grid is scanned until some point passes.
GridTimes search_knobs(const KnobSearch& search);

// The passing points within 3% of the best, the fastest first; three at most.
std::vector<GridPoint> finalists(const GridTimes& times);

}  // namespace gpuharness
