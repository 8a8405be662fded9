// Handles to the buffers that the harness owns. A handle holds no data: each phase turns it into a
// pointer or a span with `[]`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "gpuharness/abi.h"
#include "gpuharness/elements.hpp"

namespace gh {

// T is void when a parameter chooses the element type; `as` then gives the typed handle.
template <class T, bool is_output>
struct Handle {
  std::uint32_t index{};
  gh_type type{};
  std::size_t count{};

  template <class U>
  [[nodiscard]] Handle<U, is_output> as() const {
    if (type_of<U>() != type) throw std::logic_error{"a buffer was used as another element type"};
    return {index, type, count};
  }

  [[nodiscard]] Handle<void, is_output> untyped() const { return {index, type, count}; }
};

template <class T = void>
using Input = Handle<T, false>;

template <class T = void>
using Output = Handle<T, true>;

// Memory that is read and then overwritten. Generators and references read it as an input;
// expectations and launches address it as an output.
template <class T>
struct InOut : Output<T> {
  Input<T> before;
};

}  // namespace gh
