// The exceptions that end a run or a case early. Each maps to a case status or an exit status.
#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace gpuharness {

// Bad usage, config, input file or plugin: exit status 2.
class BadInput : public std::runtime_error {
 public:
  explicit BadInput(const std::string& message, std::string setting = {})
      : std::runtime_error{message}, setting_{std::move(setting)} {}

  // The name of the parameter, knob or input at fault, if any. It is used to find the line in the
  // config.
  [[nodiscard]] const std::string& setting() const { return setting_; }

 private:
  std::string setting_;
};

// There is no usable GPU.
struct NoDevice : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The GPU reported an error. The process may be unable to use it again.
struct DeviceFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The variant cannot do this problem: the case is skipped.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The case fails. `details` are further lines, such as the worst elements.
class CaseFailure : public std::runtime_error {
 public:
  explicit CaseFailure(const std::string& reason, std::vector<std::string> details = {})
      : std::runtime_error{reason}, details_{std::move(details)} {}

  [[nodiscard]] const std::vector<std::string>& details() const { return details_; }

 private:
  std::vector<std::string> details_;
};

}  // namespace gpuharness
