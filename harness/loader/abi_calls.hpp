// Calling across the plugin ABI.
#pragma once

#include <algorithm>
#include <cstring>
#include <exception>
#include <string>
#include <utility>

#include "gpuharness/abi.h"
#include "harness/common/errors.hpp"

namespace gpuharness {

// Copies a struct from a plugin, which may have been built with an older or a newer header. Fields
// that the plugin's version lacks are zero.
template <class T>
T read_sized(const T* theirs) {
  T ours{};
  std::memcpy(&ours, theirs, std::min(theirs->size, sizeof(T)));
  return ours;
}

inline std::string text_of(const char* text) { return text == nullptr ? "" : text; }

// Runs call(&error), and turns any status but GH_OK into the matching exception.
template <class Call>
void call_plugin(const Call& call) {
  gh_error error{};
  error.size = sizeof error;
  const gh_status status = call(&error);
  if (status == GH_OK) return;
  const std::string message{error.message, strnlen(error.message, sizeof error.message)};
  switch (status) {
    case GH_BAD_INPUT:
      throw BadInput{message, {error.parameter, strnlen(error.parameter, sizeof error.parameter)}};
    case GH_UNSUPPORTED:
      throw Unsupported{message};
    case GH_DEVICE_ERROR:
      throw DeviceFault{message};
    default:
      throw CaseFailure{message};
  }
}

// Stops the harness's exceptions from unwinding through a plugin. The first exception from a
// callback is stored, and is rethrown when the plugin returns. Later errors are dropped, since they
// usually follow from the first.
class CallbackErrors {
 public:
  template <class Body>
  void contain(const Body& body) noexcept {
    try {
      body();
    } catch (...) {
      if (!first_) first_ = std::current_exception();
    }
  }

  template <class Call>
  void call(const Call& into_plugin) {
    contain([&] { call_plugin(into_plugin); });
    if (first_) std::rethrow_exception(std::exchange(first_, nullptr));
  }

 private:
  std::exception_ptr first_;
};

}  // namespace gpuharness
