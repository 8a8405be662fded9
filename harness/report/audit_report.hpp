// What an audit found, operation by operation.
#pragma once

#include <ostream>

#include "harness/report/records.hpp"

namespace gpuharness {

struct OperationAudit {
  std::string op;
  std::uint64_t problems = 0;
  Audit audit;  // each spoiling's strictest finding in any problem
};

struct AuditReport {
  explicit AuditReport(const Results& run);

  // Spoilings that changed an operation's output, and that none of its problems rejected.
  [[nodiscard]] std::vector<std::string> blind_spots() const;

  void write_json(std::ostream& out) const;
  void write_console(std::ostream& out, bool colour) const;

  const Results& results;
  std::vector<OperationAudit> operations;
};

}  // namespace gpuharness
