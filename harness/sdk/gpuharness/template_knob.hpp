// Knobs whose values are template arguments of a kernel.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <type_traits>

#include "gpuharness/variants.hpp"

namespace gh {

// A knob that takes only the listed values. It goes into VariantOptions::knobs like any other.
template <int... values>
struct TemplateKnob {
  const char* name;
  int fallback;
  const char* help = "";

  operator Knob() const {
    const Range<std::int64_t> range{std::min({values...}), std::max({values...})};
    return {name, fallback, range, help, {values...}};
  }
};

namespace detail {

// The values of the knobs that have been read so far.
template <int... chosen>
struct ChosenValues {
  template <class Body>
  static auto call(const Setup& /*setup*/, const Body& body) {
    return body(std::integral_constant<int, chosen>{}...);
  }

  template <class Body, int... values, class... Rest>
  static auto call(const Setup& setup, const Body& body, const TemplateKnob<values...>& knob,
                   const Rest&... rest) {
    const std::int64_t wanted = setup.knob(knob.name);
    if (((wanted != values) && ...)) {
      std::string listed;
      for (const int value : {values...})
        listed += (listed.empty() ? "" : ", ") + std::to_string(value);
      throw BadInput{std::string{"the knob \""} + knob.name + "\" must be one of " + listed +
                         ", not " + std::to_string(wanted),
                     knob.name};
    }
    return match<values...>(wanted, setup, body, rest...);
  }

  template <int value, int... others, class... Arguments>
  static auto match([[maybe_unused]] std::int64_t wanted, const Arguments&... arguments) {
    if constexpr (sizeof...(others) > 0) {
      if (wanted != value) return match<others...>(wanted, arguments...);
    }
    return ChosenValues<chosen..., value>::call(arguments...);
  }
};

}  // namespace detail

// Returns body(a, b, ...) for the case's values of the knobs, which it gets as constants. Every
// combination is compiled:
//   const auto kernel = gh::with_knobs(setup, [](auto n) { return &reduce<n>; }, threads);
template <class Body, class... Knobs>
auto with_knobs(const Setup& setup, const Body& body, const Knobs&... knobs) {
  return detail::ChosenValues<>::call(setup, body, knobs...);
}

}  // namespace gh
