// The message with which the harness refuses an input.
#pragma once

#include <string>

#include "harness/common/errors.hpp"

namespace test {

template <class Error = gpuharness::BadInput, class Body>
std::string refusal(const Body& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace test
