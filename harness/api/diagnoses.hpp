// Failures as text, for an exception or an assertion.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/common/text.hpp"
#include "harness/report/digest.hpp"

namespace gpuharness {

inline std::string diagnosis(const std::string& reason, const std::vector<std::string>& details,
                             const std::optional<std::string>& again) {
  std::string text = printable(reason);
  for (const std::string& detail : details) text += "\n  " + printable(detail);
  if (again) text += "\n  again: " + printable(*again);
  return text;
}

// One for each case that fails the gate.
inline std::vector<std::string> diagnoses(const Results& results) {
  std::vector<std::string> texts;
  for (const GateFailure& failure : gate_failures(results))
    texts.push_back(diagnosis(failure.id + ": " + failure.message, failure.details, failure.again));
  return texts;
}

}  // namespace gpuharness
