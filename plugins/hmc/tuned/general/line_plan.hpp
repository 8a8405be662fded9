// The plan of a transform whose length is known only at run time, as a sequence of radices.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "plugins/hmc/common/device/totals.hpp"

namespace hmc::pruned::general {

inline constexpr std::array<unsigned, 9> radices{2, 3, 4, 5, 6, 8, 10, 12, 16};

// The fewest radices whose product is `length`, largest first. It is empty if there are none.
std::vector<unsigned> radices_of(unsigned length);

// The transform works in place and does not reorder. This is where it leaves each frequency.
std::vector<unsigned> wave_slots(const std::vector<unsigned>& factors);

// exp(2 pi i k / length), for each k.
std::vector<Complex> roots_of_unity(unsigned length);

struct LinePlan {
  unsigned length;
  unsigned rounds;
  std::uint64_t radices;  // one byte for each round, from the lowest
  const Complex* twiddles;
  const unsigned* wave_slots;
};

}  // namespace hmc::pruned::general
