#include "harness/validate/error_locator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "gpuharness/cuda.hpp"
#include "harness/validate/stated_ranges.hpp"

namespace gpuharness {
namespace {

// A power of two, so that the tiles line up with those of most kernels.
std::size_t tile_side(std::size_t extent) {
  return std::bit_ceil(gh::ceil_div(extent, ErrorMap::max_tiles_per_side));
}

// The indices along one axis that have wrong elements.
struct AxisSummary {
  static constexpr std::size_t max_runs = 3;

  explicit AxisSummary(const std::vector<bool>& is_wrong) : extent{is_wrong.size()} {
    for (std::size_t i = 0; i < extent; ++i) {
      if (!is_wrong[i]) continue;
      if (count == 0 || last + 1 != i) ++run_count;
      if (run_count <= max_runs) {
        if (runs.size() < run_count) runs.push_back({i, i});
        runs.back().end = i + 1;
      }
      last = i;
      ++count;
    }
    if (run_count <= max_runs) return;
    period = runs[1].first - runs[0].first;
    for (std::size_t i = 0; i < extent && period > 0; ++i) {
      if (is_wrong[i] != (runs[0].first <= i % period && i % period < runs[0].end)) period = 0;
    }
  }

  // Whether its description names each of the indices.
  [[nodiscard]] bool is_exact() const { return run_count <= max_runs || period > 0; }

  std::size_t extent;
  std::size_t count = 0;
  std::size_t last = 0;
  std::size_t run_count = 0;
  std::vector<IndexRange> runs;  // the first few
  std::size_t period = 0;        // if the first run repeats along the whole axis
};

std::string spell_run(IndexRange run) {
  return run.size() == 1 ? std::to_string(run.first)
                         : fmt::format("{} to {}", run.first, run.end - 1);
}

std::string describe_axis(const AxisSummary& axis, const char* one, const char* many) {
  if (axis.count == axis.extent) return fmt::format("every {}", one);
  if (axis.period > 0) {
    return fmt::format("{} {} in every {}", axis.runs[0].size() == 1 ? one : many,
                       spell_run(axis.runs[0]), axis.period);
  }
  if (!axis.is_exact()) {
    return fmt::format("{} {} between {} and {}", axis.count, many, axis.runs[0].first, axis.last);
  }
  std::string text = fmt::format("{} {}", axis.count == 1 ? one : many, spell_run(axis.runs[0]));
  for (std::size_t k = 1; k < axis.runs.size(); ++k)
    text += (k + 1 == axis.runs.size() ? " and " : ", ") + spell_run(axis.runs[k]);
  return text;
}

}  // namespace

ErrorLocator::ErrorLocator(const BufferSpec& buffer)
    : buffer_{buffer},
      columns_{buffer.pitch()},
      tiles_across_{gh::ceil_div(columns_, tile_side(columns_))},
      row_start_{buffer.count} {
  for (const std::uint64_t extent : buffer.layout.shape) axes_.emplace_back(extent);
  if (axes_.empty()) axes_.emplace_back(1);

  flat_.buffer = buffer.name;
  flat_.shape = buffer.layout.shape;
  flat_.part_elements = gh::ceil_div(buffer.count, WrongElements::most_parts);
  flat_.counts.resize(gh::ceil_div(buffer.count, flat_.part_elements));

  const std::size_t rows = buffer.count / columns_;
  map_.tile_rows = tile_side(rows);
  map_.tile_columns = tile_side(columns_);
  map_.counts.resize(gh::ceil_div(rows, map_.tile_rows) * tiles_across_);
  map_.bound_used.resize(map_.counts.size());
}

void ErrorLocator::enter_row(std::size_t row) {
  row_start_ = row * columns_;
  first_tile_ = row / map_.tile_rows * tiles_across_;
  for (std::size_t axis = axes_.size() - 1; axis-- > 0;) {
    axes_[axis][row % axes_[axis].size()] = true;
    row /= axes_[axis].size();
  }
}

void ErrorLocator::add(std::size_t index, double bound_used) {
  if (index < row_start_ || index - row_start_ >= columns_) enter_row(index / columns_);
  const std::size_t column = index - row_start_;
  axes_.back()[column] = true;
  ++count_;
  ++flat_.counts[index / flat_.part_elements];
  const std::size_t tile = first_tile_ + (column >> std::countr_zero(map_.tile_columns));
  ++map_.counts[tile];
  map_.bound_used[tile] = std::max(map_.bound_used[tile], bound_used);
}

WrongElements ErrorLocator::record() const {
  WrongElements record = flat_;
  if (columns_ == 1 || columns_ == buffer_.count) return record;
  ErrorMap& map = record.map.emplace(map_);
  const auto severity = [&](std::size_t tile) {
    return std::pair{map.bound_used[tile], map.counts[tile]};
  };
  for (std::size_t tile = 1; tile < map.counts.size(); ++tile) {
    if (severity(tile) > severity(map.worst_tile)) map.worst_tile = tile;
  }
  return record;
}

std::string ErrorLocator::sentence() const {
  const std::vector<AxisSummary> axes(axes_.begin(), axes_.end());
  std::size_t described = 1;
  for (const AxisSummary& axis : axes) described *= axis.count;
  if (count_ == buffer_.count) return "Every element is wrong.";

  const std::size_t rank = axes.size();
  std::string text = rank == 1 ? describe_axis(axes[0], "element", "elements")
                               : describe_axis(axes[rank - 1], "column", "columns") + " of " +
                                     describe_axis(axes[rank - 2], "row", "rows");
  for (std::size_t axis = 0; axis + 2 < rank; ++axis)
    text += fmt::format(", at {} of axis {}", describe_axis(axes[axis], "index", "indices"), axis);
  return fmt::format("The wrong elements {} {}.", described == count_ ? "are" : "lie within", text);
}

}  // namespace gpuharness
