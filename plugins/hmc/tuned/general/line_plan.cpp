#include "plugins/hmc/tuned/general/line_plan.hpp"

#include <cmath>
#include <numbers>

namespace hmc::pruned::general {

// Among equally short sequences, the one with the smallest first radix wins, because a round of a
// large radix has fewer butterflies than a block has threads.
std::vector<unsigned> radices_of(unsigned length) {
  std::vector<unsigned> best;
  for (const unsigned radix : radices) {
    if (radix == length) return {radix};
    if (length % radix != 0) continue;
    std::vector<unsigned> factors = radices_of(length / radix);
    if (factors.empty() || factors.front() > radix) continue;
    factors.insert(factors.begin(), radix);
    if (best.empty() || factors.size() < best.size()) best = factors;
  }
  return best;
}

// A round leaves the frequencies with remainder j by its radix in part j of the line.
std::vector<unsigned> wave_slots(const std::vector<unsigned>& factors) {
  std::vector<unsigned> slots{0};
  for (const unsigned radix : factors) {
    std::vector<unsigned> finer;
    for (unsigned j = 0; j < radix; ++j) {
      for (const unsigned slot : slots) finer.push_back(slot * radix + j);
    }
    slots = finer;
  }
  return slots;
}

std::vector<Complex> roots_of_unity(unsigned length) {
  std::vector<Complex> roots;
  for (unsigned k = 0; k < length; ++k) {
    const double angle = 2 * std::numbers::pi * k / length;
    roots.push_back({static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))});
  }
  return roots;
}

}  // namespace hmc::pruned::general
