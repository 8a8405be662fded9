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

// A plugin's struct as this version knows it: the fields that the plugin's version lacks are zero.
template <class T>
T read_sized(const T* theirs) {
  T ours{};
  std::memcpy(&ours, theirs, std::min(theirs->size, sizeof(T)));
  return ours;
}

inline std::string text_of(const char* text) { return text == nullptr ? "" : text; }

// Runs call(&error), and throws what a status other than GH_OK stands for.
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

// Keeps the harness's exceptions from unwinding through a plugin. The first that a callback throws
// is held, and thrown when the plugin has returned, in place of whatever followed from it.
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
