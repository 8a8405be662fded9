// The inputs on which a problem is checked. docs/input-sets.md describes each.
#pragma once

#include <cstdint>

#include "gpuharness/abi.h"

namespace gh {

enum class InputSet : std::uint8_t {
  declared = GH_SET_DECLARED,  // the only ones that are timed
  large = GH_SET_LARGE,
  small = GH_SET_SMALL,
  shifted = GH_SET_SHIFTED,
  negative = GH_SET_NEGATIVE,
  integers = GH_SET_INTEGERS,
  spike = GH_SET_SPIKE,
  special = GH_SET_SPECIAL
};

}  // namespace gh
