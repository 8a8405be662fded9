#include "plugins/cert/io/sanitized.hpp"

#include <fmt/format.h>

namespace cert {
namespace {

// A point's number is split in two, since a float holds whole numbers only up to 2^24.
constexpr std::size_t placeholder_base = 1 << 16;

}  // namespace

std::string MeshPoints::add(const MeshPoint& point) {
  const std::size_t number = points_.size();
  points_.push_back(point);
  return fmt::format("{} {} 0", number % placeholder_base, number / placeholder_base);
}

const MeshPoint& MeshPoints::at(const references::cert::Vector& placeholder) const {
  return points_.at(static_cast<std::size_t>(placeholder[0] + placeholder[1] * placeholder_base));
}

}  // namespace cert
