#include "plugins/cert/common/pools.hpp"

#include "plugins/cert/common/support_map.hpp"

namespace cert {
namespace {

template <class Size>
PackedPool packed(const Pool& pool, const gh::Setup& setup, const Size& size_of) {
  const std::span<const float> rows = setup.constant(pool.rows);
  const auto at = [&](std::size_t row, std::size_t i) {
    return row * pool.pitch < rows.size() ? rows[row * pool.pitch + i] : 0;
  };
  PackedPool result;
  result.entries.reserve(pool.pitch);
  result.parts.reserve(pool.planned.size());
  for (std::size_t i = 0; i < pool.pitch; ++i) {
    result.entries.push_back({{at(0, i), at(1, i), at(2, i)}, at(3, i)});
  }
  for (const auto& [first, count] : pool.parts([&](auto input) { return setup.constant(input); })) {
    Part part{static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(count), 0};
    for (const Vec4& entry : std::span{result.entries}.subspan(first, count)) {
      if (!std::isfinite(dot(entry.xyz, entry.xyz) + entry.w)) {
        part.size = std::numeric_limits<float>::quiet_NaN();
        break;
      }
      part.size = std::max(part.size, size_of(entry));
    }
    result.parts.push_back(part);
  }
  return result;
}

}  // namespace

PackedPools::PackedPools(const CertOp& op, const gh::Setup& setup)
    : vertices{packed(op.vertices, setup, [](Vec4 v) { return std::sqrt(dot(v.xyz, v.xyz)); })},
      faces{packed(op.faces, setup, [](Vec4 face) { return std::abs(face.w); })} {}

std::vector<Vec4> PackedPools::support_maps() const {
  std::vector<Vec4> maps;
  maps.reserve(vertices.parts.size() * map_cells);
  for (const Part& body : vertices.parts) {
    const std::vector<Vec4> map =
        support_map_of(std::span{vertices.entries}.subspan(body.first, body.count), body.size);
    maps.insert(maps.end(), map.begin(), map.end());
  }
  return maps;
}

}  // namespace cert
