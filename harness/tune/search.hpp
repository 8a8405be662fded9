// A search over a grid of knob values that looks at few of its points.
//
// From the best point so far it walks along each knob, and gives a direction up after two clear
// losers in a row. Knobs often trade against each other, so it then tries the diagonal neighbours.
// It ends when neither finds a better point.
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

// No point is measured twice. While none has passed, it goes through the whole grid.
GridTimes search_knobs(const KnobSearch& search);

// The passing points within 3% of the best, the fastest first; three at most.
std::vector<GridPoint> finalists(const GridTimes& times);

}  // namespace gpuharness
