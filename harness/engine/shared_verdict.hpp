// The verdict on outputs that have passed. Variants of an exact operation all give the same bits,
// so only the first has to be compared element by element.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "gpuharness/arithmetic.hpp"
#include "harness/validate/comparison.hpp"

namespace gpuharness {

struct SharedVerdict {
  // What was judged, and how.
  struct Key {
    std::uint64_t digest = 0;
    std::byte poison{};
    gh::Arithmetic arithmetic;

    bool operator==(const Key&) const = default;
  };

  Key key;
  bool uses_depth = false;  // then it holds only for the depth in `accuracy`
  Accuracy accuracy;
  std::vector<ZeroCheck> zero_check;
  Named<double> metrics;
};

}  // namespace gpuharness
