// The four kinds of conversion, and the arithmetic that every variant applies to one real.
#pragma once

#include <cstddef>

#include "gpuharness/launch.hpp"

namespace lattice {

inline constexpr unsigned block_threads = 512;

template <class Source, class Target, bool accumulates>
struct Rule {
  using From = Source;
  using To = Target;
  static constexpr bool adds = accumulates;

  // Only the accumulating rules read `y`.
  GH_HOST_DEVICE static void apply(From x, To& y) {
    if constexpr (adds) {
      y += static_cast<To>(x);
    } else {
      y = static_cast<To>(x);
    }
  }
};

using Narrow = Rule<double, float, false>;
using Widen = Rule<float, double, false>;
using AddNarrowed = Rule<double, float, true>;
using AddWidened = Rule<float, double, true>;

// The arguments that every variant takes.
template <class R>
struct Arrays {
  const char* name = nullptr;  // the published kernel's name, used as the stage name
  std::size_t sites = 0;       // padding included
  gh::Input<typename R::From> input;
  gh::Output<typename R::To> output;
};

}  // namespace lattice
