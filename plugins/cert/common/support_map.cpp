// The support function is convex, and a cell is one or two flat triangles between its corners. So
// the gap between a vertex and the support is largest at one of the corners.
#include "plugins/cert/common/support_map.hpp"

#include <array>

#include "gpuharness/parallel.hpp"

namespace cert {
namespace {

constexpr std::size_t corners_per_side = map_side + 1;

struct Corner {
  Vec direction;
  Vec farthest;  // the vertex that goes farthest that way
};

Corner corner_at(std::size_t index, std::span<const Vec4> vertices) {
  const auto coordinate = [](std::size_t i) {
    return 2 * static_cast<float>(i % corners_per_side) / map_side - 1;
  };
  const float a = coordinate(index / corners_per_side);
  const float b = coordinate(index);
  const float height = 1 - std::max(std::abs(a), std::abs(b));
  const bool is_upper = index < corners_per_side * corners_per_side;
  const Vec direction{(a + b) / 2, (a - b) / 2, is_upper ? height : -height};
  const auto extent = [&](const Vec4& v) { return dot(v.xyz, direction); };
  return {direction, std::ranges::max(vertices, {}, extent).xyz};
}

// Of the four corners' farthest vertices, picks the one that needs the least slack.
Vec4 cell_between(const std::array<Corner, 4>& corners) {
  Vec4 best{corners[0].farthest, std::numeric_limits<float>::infinity()};
  for (const Corner& candidate : corners) {
    float slack = 0;
    for (const Corner& corner : corners) {
      slack = std::max(slack, dot(corner.farthest - candidate.farthest, corner.direction));
    }
    if (slack < best.w) best = {candidate.farthest, slack};
  }
  return best;
}

}  // namespace

std::vector<Vec4> support_map_of(std::span<const Vec4> vertices, float radius) {
  std::vector<Corner> corners(2 * corners_per_side * corners_per_side);
  gh::parallel_ranges(corners.size(), 64, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) corners[i] = corner_at(i, vertices);
  });

  // The rounding errors here, and a lookup that rounds into the next cell, add up to less than 64
  // roundings of the radius. The padding is 1024 roundings.
  const float padding = 0x1p-14F * radius;
  std::vector<Vec4> map;
  map.reserve(map_cells);
  for (std::size_t row = 0; row < 2 * map_side; ++row) {
    const Corner* near = &corners[(row + row / map_side) * corners_per_side];
    const Corner* far = near + corners_per_side;
    for (std::size_t j = 0; j < map_side; ++j) {
      map.push_back(cell_between({near[j], near[j + 1], far[j], far[j + 1]}));
      map.back().w += padding;
    }
  }
  return map;
}

}  // namespace cert
