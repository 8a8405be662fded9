#include "plugins/cert/mesh/tidy.hpp"

#include <fmt/format.h>

namespace cert {
namespace {

// A point's number is split in two, since a float holds whole numbers only up to 2^24.
constexpr std::size_t stand_in_base = 1 << 16;

}  // namespace

std::string MeshPoints::add(const MeshPoint& point) {
  const std::size_t number = points_.size();
  points_.push_back(point);
  return fmt::format("{} {} 0", number % stand_in_base, number / stand_in_base);
}

const MeshPoint& MeshPoints::at(const references::cert::Vector& stand_in) const {
  return points_.at(static_cast<std::size_t>(stand_in[0] + stand_in[1] * stand_in_base));
}

}  // namespace cert
