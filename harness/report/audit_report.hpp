// What an audit found, operation by operation.
#pragma once

#include <ostream>

#include "harness/results/records.hpp"

namespace gpuharness {

struct OperationAudit {
  std::string op;
  std::uint64_t problems = 0;
  Audit audit;  // each mutation's strictest finding in any problem
};

struct AuditReport {
  explicit AuditReport(const Results& run);

  // A sentence for each timed problem that accepts a mutation, for each problem that rejects none,
  // and for each operation none of whose problems rejects a mutation that changed something.
  [[nodiscard]] std::vector<std::string> blind_spots() const;

  void write_json(std::ostream& out) const;
  void write_console(std::ostream& out, bool colour) const;

  const Results& results;
  std::vector<OperationAudit> operations;
};

}  // namespace gpuharness
