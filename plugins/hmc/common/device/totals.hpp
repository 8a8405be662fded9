// What HostDevice and CudaDevice share. Such a Device runs functors that compile for both the CPU
// and the GPU. `each` calls functor(item) for every item. `sum` adds up functor(row, item) over
// each row, in double and in a fixed order. Each call is a named stage.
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

// The buffers of a `sum`. The result j of a row is values[row * width + j].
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
  double* partials;  // the partial result of each block, for each sum
};

// Runs the body as a stage. `on` is null while a graph is being captured, and there is then no
// stage.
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
