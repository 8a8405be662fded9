// Every output is checked bit for bit. Gauge fields also report their physical metrics.
#pragma once

#include <type_traits>

#include "gpuharness/reference.hpp"
#include "gpuharness/review.hpp"
#include "plugins/lattice/check/metrics.hpp"
#include "plugins/lattice/operation/operations.hpp"
#include "references/lattice/rounding.hpp"

namespace lattice {

template <class R>
void reference(const Conversion<R>& conversion, gh::Reference& ref) {
  namespace exact = references::lattice;
  const auto x = ref[conversion.input];
  gh::parallel_for(x.size(), [&](std::size_t i) {
    double y = x[i];
    if constexpr (std::is_same_v<R, Narrow>) y = exact::nearest_float(x[i]);
    if constexpr (std::is_same_v<R, AddNarrowed>)
      y = exact::add_narrowed(ref[conversion.addend][i], x[i]);
    if constexpr (std::is_same_v<R, AddWidened>) y += ref[conversion.addend][i];
    // This cast does not round.
    ref.expect_bits(conversion.output, i, static_cast<typename R::To>(y));
  });
  for (const auto& [name, value] : gauge_metrics(conversion.field, x, "_in"))
    ref.metric(name.c_str(), value);
}

template <class R>
void review(const Conversion<R>& conversion, gh::Review& result) {
  for (const auto& [name, value] :
       gauge_metrics(conversion.field, result[conversion.output], "_out")) {
    result.metric(name.c_str(), value);
  }
}

}  // namespace lattice
