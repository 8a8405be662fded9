// What lies around a case's buffers.
#pragma once

#include <array>
#include <cstdint>

namespace gpuharness {

enum class Placement : std::uint8_t {
  banded,        // a guard band on each side
  bare,          // nothing, so that a sanitizer knows where they end
  start_fenced,  // an unmapped page before them
  end_fenced,    // one after them, as near as their alignment allows
  end_exact      // one right after them, whatever that does to their alignment
};

constexpr auto words_of(Placement /*unused*/) {
  return std::array{"banded", "bare", "start_fenced", "end_fenced", "end_exact"};
}

}  // namespace gpuharness
