// What a plugin throws. Any other exception fails the case with its message.
#pragma once

#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>

#include "gpuharness/abi.h"

namespace gh {

class Error : public std::runtime_error {
 public:
  Error(gh_status status, const std::string& message, std::string parameter = {})
      : std::runtime_error{message}, status_{status}, parameter_{std::move(parameter)} {}

  [[nodiscard]] gh_status status() const { return status_; }
  [[nodiscard]] const std::string& parameter() const { return parameter_; }

 private:
  gh_status status_;
  std::string parameter_;
};

// The user's file or value is at fault. Naming the parameter puts the config's line in the message.
struct BadInput : Error {
  explicit BadInput(const std::string& message, std::string parameter = {})
      : Error{GH_BAD_INPUT, message, std::move(parameter)} {}
};

// Thrown by a set-up that cannot do this problem. The case is skipped.
struct Unsupported : Error {
  explicit Unsupported(const std::string& message) : Error{GH_UNSUPPORTED, message} {}
};

namespace detail {

inline gh_status report(gh_error* error, gh_status status, const char* message,
                        const char* parameter = "") {
  std::snprintf(error->message, sizeof error->message, "%s", message);
  std::snprintf(error->parameter, sizeof error->parameter, "%s", parameter);
  return status;
}

template <class Body>
gh_status at_boundary(gh_error* error, Body body) noexcept {
  try {
    body();
    return GH_OK;
  } catch (const Error& e) {
    return report(error, e.status(), e.what(), e.parameter().c_str());
  } catch (const std::exception& e) {
    return report(error, GH_FAILED, e.what());
  } catch (...) {
    return report(error, GH_FAILED, "an exception that is no std::exception");
  }
}

}  // namespace detail
}  // namespace gh
