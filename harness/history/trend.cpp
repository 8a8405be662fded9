// Fits flat and sloping pieces to the logarithms of the times, by weighted least squares with a
// penalty for each piece. Dynamic programming finds the best partition in O(n^2).
//
// With flat pieces alone, a steady drift would show as a staircase, and its steps would be blamed
// on revisions that changed nothing.
#include "harness/history/trend.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gpuharness {
namespace {

constexpr double min_noise = 0.002;
constexpr double rounding_error = 1e-9;
constexpr std::size_t min_slope_points = 4;

double lower_median(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// Estimates the standard deviation between runs from the median absolute deviation of the
// differences between neighbours, which neither steps nor a steady drift affect. The last factor
// makes up for the underestimate in a short series.
double noise_between_runs(std::span<const double> logs) {
  if (logs.size() < 3) return min_noise;
  std::vector<double> differences(logs.size() - 1);
  for (std::size_t i = 0; i < differences.size(); ++i) differences[i] = logs[i + 1] - logs[i];
  const double centre = lower_median(differences);
  for (double& difference : differences) difference = std::abs(difference - centre);
  const double deviation = 1.4826 * lower_median(differences) / std::sqrt(2.0);
  return std::max(min_noise, deviation * (1 + 4 / static_cast<double>(logs.size())));
}

// A single run that lies far from both its neighbours is an outlier, and is clamped to their range.
std::vector<double> without_outliers(const std::vector<double>& logs, double noise) {
  std::vector<double> cleaned = logs;
  for (std::size_t i = 1; i + 1 < logs.size(); ++i) {
    const auto [low, high] = std::minmax(cleaned[i - 1], logs[i + 1]);
    const double nearest = std::clamp(logs[i], low, high);
    if (std::abs(logs[i] - nearest) > 3 * noise) cleaned[i] = nearest;
  }
  return cleaned;
}

// The weighted sums of a piece, with x counted back from its last point.
struct PieceSums {
  double w = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

  void add(double weight, double at, double value) {
    w += weight;
    x += weight * at;
    y += weight * value;
    xx += weight * at * at;
    xy += weight * at * value;
    yy += weight * value * value;
  }
};

struct Piece {
  double cost = std::numeric_limits<double>::infinity();  // including all earlier pieces
  std::size_t first = 0;
  double last_value = 0;
  double slope = 0;
};

// best[k] is the last piece of the best partition of the first k points.
Piece best_piece_ending_at(std::size_t last, std::span<const double> logs,
                           std::span<const double> weights, std::span<const Piece> best,
                           double penalty) {
  Piece found;
  PieceSums sums;
  for (std::size_t first = last + 1; first-- > 0;) {
    sums.add(weights[first], -static_cast<double>(last - first), logs[first] - logs[last]);
    const double inverse_weight = 1 / sums.w;
    const double mean_x = sums.x * inverse_weight;
    const double mean_y = sums.y * inverse_weight;
    const double flat_cost = best[first].cost + penalty + sums.yy - sums.y * mean_y;
    if (flat_cost < found.cost) found = {flat_cost, first, logs[last] + mean_y, 0};
    if (last - first + 1 < min_slope_points) continue;
    const double covariance = sums.xy - sums.x * mean_y;
    const double slope = covariance / (sums.xx - sums.x * mean_x);
    const double sloping_cost = flat_cost + penalty - slope * covariance;
    if (sloping_cost < found.cost)
      found = {sloping_cost, first, logs[last] + mean_y - slope * mean_x, slope};
  }
  return found;
}

struct FittedPoint {
  double value;
  double slope;
  bool starts_a_piece;
};

std::vector<FittedPoint> fit_pieces(std::span<const double> logs, std::span<const double> weights) {
  const double penalty = 8 + 3 * std::log(static_cast<double>(logs.size()));
  std::vector<Piece> best(logs.size() + 1);
  best[0].cost = 0;
  for (std::size_t last = 0; last < logs.size(); ++last)
    best[last + 1] = best_piece_ending_at(last, logs, weights, best, penalty);
  std::vector<FittedPoint> fit(logs.size());
  for (std::size_t end = logs.size(); end > 0; end = best[end].first) {
    const Piece& piece = best[end];
    for (std::size_t i = piece.first; i < end; ++i) {
      fit[i] = {piece.last_value - piece.slope * static_cast<double>(end - 1 - i), piece.slope,
                i == piece.first};
    }
  }
  return fit;
}

// Returns how far the fit jumps between two neighbours, beyond what an adjacent slope explains.
// Noise makes the end of a slope uncertain, so a small jump next to a slope counts as zero.
double jump_between(const FittedPoint& was, const FittedPoint& is, double noise) {
  if (!is.starts_a_piece) return 0;
  const double moved = is.value - was.value;
  const auto [least, most] = std::minmax(was.slope, is.slope);
  if (least == 0 && most == 0) return moved;
  const double jump = moved - std::clamp(moved, least, most);
  return std::abs(jump) > 4 * noise + most - least ? jump : 0;
}

// A large jump between two pieces is a step. Between steps, slopes and small jumps in one direction
// add up to a drift.
std::vector<Movement> movements_of(std::span<const FittedPoint> fit, double threshold,
                                   double floor_s, double noise) {
  const auto is_significant = [&](double from, double to) {
    return std::abs(std::expm1(to - from)) > std::max(threshold, floor_s / std::exp(from));
  };
  std::vector<Movement> movements;
  Movement drift{false, 0, 0};
  const auto end_drift = [&](std::size_t next) {
    if (is_significant(fit[drift.from].value, fit[drift.to].value)) movements.push_back(drift);
    drift = {false, next, next};
  };
  for (std::size_t i = 1; i < fit.size(); ++i) {
    const FittedPoint& was = fit[i - 1];
    const FittedPoint& is = fit[i];
    const double moved = is.value - was.value;
    if (is_significant(was.value, was.value + jump_between(was, is, noise))) {
      end_drift(i);
      movements.push_back({true, i - 1, i});
    } else if (std::abs(moved) > rounding_error) {
      // At the boundary between a slope and the next piece, the fit may move either way. That does
      // not count as a change of direction.
      const bool is_slope_boundary = is.starts_a_piece && (was.slope != 0 || is.slope != 0);
      const bool reverses = moved * (fit[drift.to].value - fit[drift.from].value) < 0;
      if (drift.from == drift.to || (reverses && !is_slope_boundary)) end_drift(i - 1);
      drift.to = i;
    }
  }
  end_drift(0);
  return movements;
}

}  // namespace

Trend find_trend(std::span<const TimeSample> times, double threshold, double floor_s) {
  if (times.empty()) return {};
  std::vector<double> logs(times.size());
  std::ranges::transform(times, logs.begin(),
                         [](const TimeSample& sample) { return std::log(sample.seconds); });
  const double noise = noise_between_runs(logs);
  std::vector<double> weights(times.size());
  std::ranges::transform(times, weights.begin(), [&](const TimeSample& sample) {
    return 1 / std::pow(std::clamp(sample.relative_error, noise, noise + 1), 2);
  });
  const std::vector<FittedPoint> fit = fit_pieces(without_outliers(logs, noise), weights);
  Trend trend{std::vector<double>(fit.size()), movements_of(fit, threshold, floor_s, noise)};
  std::ranges::transform(fit, trend.fitted_s.begin(),
                         [](const FittedPoint& point) { return std::exp(point.value); });
  return trend;
}

}  // namespace gpuharness
