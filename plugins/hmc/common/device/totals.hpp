// What the host and the GPU have in common as a Device.
//
// A Device queues jobs, which are function objects that run on either: `each` calls job(item), and
// `sum` adds up job(row, item) in double and in a fixed order. Each call is a named stage.
#pragma once

#include <algorithm>
#include <array>

#include "gpuharness/launch.hpp"

namespace hmc {

inline constexpr unsigned block_items = 256;

struct alignas(8) Complex {
  float re;
  float im;
};

template <unsigned width>
using Sums = std::array<double, width>;

// The memory of a `sum`. Sum j of a row ends in values[row * width + j].
template <unsigned width>
struct Totals {
  Totals(const gh::Setup& setup, unsigned row_count, unsigned item_count)
      : rows{row_count},
        items{item_count},
        blocks{std::max(gh::blocks(items, block_items), 1U)},
        values{setup.scratch<double>(std::size_t{rows} * width)},
        partials{blocks == 1 ? values : setup.scratch<double>(std::size_t{rows} * width * blocks)} {
  }

  unsigned rows;
  unsigned items;
  unsigned blocks;
  double* values;
  double* partials;  // of each sum, block by block
};

// Without a launch, as while a graph is recorded, there are no stages.
template <class Body>
void in_stage(const gh::Launch* on, const char* name, const Body& body) {
  if (on == nullptr) {
    body();
  } else {
    const auto stage = on->stage(name);
    body();
  }
}

}  // namespace hmc
