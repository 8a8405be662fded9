// How a case's buffers are guarded.
#pragma once

#include <array>
#include <cstdint>

namespace gpuharness {

enum class Placement : std::uint8_t {
  banded,        // a guard band on each side
  bare,          // no guards, so that a sanitizer knows where they end
  start_fenced,  // a guard page before each buffer
  end_fenced,    // a guard page after each, as near as its alignment allows
  end_exact      // a guard page right after each, even if that misaligns it
};

constexpr auto words_of(Placement /*unused*/) {
  return std::array{"banded", "bare", "start_fenced", "end_fenced", "end_exact"};
}

}  // namespace gpuharness
