#include "harness/validate/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/backend/digest.hpp"

namespace gpuharness {
namespace {

constexpr std::size_t pattern_samples = 256;
// With fewer terms than this, the statistical bound of a sum is no tighter than its worst case.
constexpr std::size_t fewest_for_a_pattern = 16;

// Splits the array into ranges, and takes the first non-zero real after a random index in each.
std::vector<std::size_t> sample_nonzero(const Reals& reals) {
  std::vector<std::size_t> places;
  const std::size_t stretch = reals.size() / pattern_samples + 1;
  for (std::size_t first = 0; first < reals.size(); first += stretch) {
    const std::size_t end = std::min(first + stretch, reals.size());
    std::size_t i = first + digest_term(0, first) % (stretch / 2 + 1);
    while (i < end && reals[i] == 0) ++i;
    if (i < end) places.push_back(i);
  }
  return places;
}

}  // namespace

bool is_patterned(const Elements& array, const std::vector<std::uint64_t>& shape) {
  const Reals reals{array};
  const std::vector<std::size_t> places = sample_nonzero(reals);
  if (places.size() < fewest_for_a_pattern) return false;

  std::set<double> sizes;
  for (const std::size_t i : places) {
    if (std::isfinite(reals[i])) sizes.insert(std::abs(reals[i]));
  }
  if (4 * sizes.size() < places.size()) return true;

  std::size_t stride = is_complex(array.type) ? 2 : 1;
  for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) {
    const auto is_like_its_neighbour = [&](std::size_t i) {
      const double size = std::abs(reals[i]);
      return std::abs(std::abs(reals[(i + stride) % reals.size()]) - size) < size / 16;
    };
    const auto alike =
        static_cast<std::size_t>(std::ranges::count_if(places, is_like_its_neighbour));
    if (shape[axis] > 1 && 2 * alike > places.size()) return true;
  }
  return false;
}

}  // namespace gpuharness
