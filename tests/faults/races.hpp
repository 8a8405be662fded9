// The sum of each 1,024 items, made by a block in four tiles, with the classic races planted in it.
#pragma once

#include <cstdint>

#include "gpuharness/launch.hpp"
#include "gpuharness/problem.hpp"

namespace faults {

struct BlockSums {
  static constexpr unsigned threads = 256;
  static constexpr unsigned tiles = 4;

  explicit BlockSums(gh::Problem& p)
      : blocks{p.size("blocks", 300)},
        x{p.input<float>("x", blocks * tiles * threads)},
        y{p.output<float>("y", blocks)} {}
  std::size_t blocks;
  gh::Input<float> x;
  gh::Output<float> y;
};

enum class Race : std::uint8_t {
  none,
  no_syncwarp,
  reuses_a_tile,
  wrong_shuffle_mask,
  no_wait_for_a_copy,
  no_wait_for_a_launch,
  overruns_shared_memory
};

gh::Launcher racing(Race race, const BlockSums& op, gh::Setup& setup);

}  // namespace faults
