#include "harness/report/audit_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/report/table.hpp"
#include "harness/results/record_fields.hpp"

namespace gpuharness {
namespace {

constexpr int audit_schema_version = 1;

// Each finding of an audit. A mutation carries its output's name where there are several.
Named<Finding> all_findings(const Audit& audit) {
  Named<Finding> all = audit.findings;
  for (const auto& [output, findings] : audit.outputs) {
    for (const auto& [mutation, finding] : findings)
      all.emplace_back(
          audit.outputs.size() == 1 ? mutation : fmt::format("{} of {}", mutation, output),
          finding);
  }
  return all;
}

std::string mutations_with(const Audit& audit, Finding wanted) {
  std::vector<std::string> names;
  for (const auto& [mutation, finding] : all_findings(audit)) {
    if (finding == wanted) names.push_back(mutation);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

// `spoilings` has each mutation once: accepted if any output accepts it, else its strictest
// finding.
Json encode_audit(Audit audit) {
  for (const auto& [output, findings] : audit.outputs) {
    for (const auto& [mutation, finding] : findings) {
      Finding& overall = entry(audit.findings, mutation);
      const bool is_accepted = overall == Finding::accepted || finding == Finding::accepted;
      overall = is_accepted ? Finding::accepted : std::max(overall, finding);
    }
  }
  return encode(audit);
}

void add_audit_row(Table& table, const std::string& name, const Audit& audit, Style accepted) {
  const Named<Finding> findings = all_findings(audit);
  const auto rejected =
      std::ranges::count(findings, Finding::rejected, &Named<Finding>::value_type::second);
  table.add_row({{name},
                 {findings.empty() ? "exempt" : fmt::format("{} of {}", rejected, findings.size())},
                 {mutations_with(audit, Finding::accepted), accepted},
                 {mutations_with(audit, Finding::unchanged), Style::dim}});
}

}  // namespace

AuditReport::AuditReport(const Results& run) : results{run} {
  for (const CaseResult& result : results.cases) {
    if (!result.audit) continue;
    auto operation = std::ranges::find(operations, result.op, &OperationAudit::op);
    if (operation == operations.end()) operation = operations.insert(operation, {result.op, 0, {}});
    ++operation->problems;
    operation->audit.include(*result.audit);
    operation->audit.is_timed = operation->audit.is_timed || result.audit->is_timed;
  }
}

std::vector<std::string> AuditReport::blind_spots() const {
  std::vector<std::string> spots;
  for (const OperationAudit& audit : operations) {
    const std::string accepted = mutations_with(audit.audit, Finding::accepted);
    if (!accepted.empty())
      spots.push_back(fmt::format("{}: no case rejects {}", audit.op, accepted));
  }
  for (const CaseResult& result : results.cases) {
    if (!result.audit || result.audit->outputs.empty()) continue;
    const std::string accepted = mutations_with(*result.audit, Finding::accepted);
    if (mutations_with(*result.audit, Finding::rejected).empty()) {
      spots.push_back(result.id + ": this problem rejects no mutation");
    } else if (result.audit->is_timed && !accepted.empty()) {
      spots.push_back(fmt::format("{}: this timed problem accepts {}", result.id, accepted));
    }
  }
  return spots;
}

void AuditReport::write_json(std::ostream& out) const {
  Json json{{"schema_version", audit_schema_version},
            {"environment", encode(results.environment)},
            {"blind_spots", blind_spots()},
            {"operations", Json::array()},
            {"problems", Json::array()}};
  for (const OperationAudit& audit : operations) {
    json["operations"]
        .emplace_back(Json{{"op", audit.op}, {"problems", audit.problems}})
        .update(encode_audit(audit.audit));
  }
  for (const CaseResult& result : results.cases) {
    if (!result.audit && !result.is_failure()) continue;
    const Json problem{{"id", result.id},
                       {"op", result.op},
                       {"status", encode(result.status)},
                       {"reason", result.reason}};
    json["problems"].emplace_back(problem).update(encode_audit(result.audit.value_or(Audit{})));
  }
  out << json_text(json, 1) << '\n';
}

void AuditReport::write_console(std::ostream& out, bool colour) const {
  for (const OperationAudit& operation : operations) {
    Table table{{"problem", "rejected", "accepted", "changed nothing"}, 4};
    for (const CaseResult& result : results.cases) {
      if (!result.audit || result.op != operation.op) continue;
      add_audit_row(table, result.problem_label.empty() ? "(defaults)" : result.problem_label,
                    *result.audit, result.audit->is_timed ? Style::bad : Style::plain);
    }
    if (operation.problems > 1) add_audit_row(table, "(together)", operation.audit, Style::bad);
    if (!operation.audit.exempt.empty()) {
      table.add_note(
          {fmt::format("judged by statistics: {}", fmt::join(operation.audit.exempt, ", "))});
    }
    out << styled(operation.op, Style::bold, colour) << '\n';
    table.write(out, colour);
    out << '\n';
  }

  std::vector<std::string> faults = blind_spots();
  for (const CaseResult& result : results.cases) {
    if (result.is_failure()) faults.push_back(fmt::format("{}: {}", result.id, result.reason));
  }
  for (const std::string& fault : faults) out << styled(fault, Style::bad, colour) << '\n';
  out << fmt::format(
      "operations audited: {}; blind spots: {}; cases that did not pass: {}; seed {}{}\n",
      operations.size(), blind_spots().size(),
      results.summary().failed + results.summary().inconclusive, results.environment.seed,
      results.environment.interrupted ? "; interrupted, so the other problems were not audited"
                                      : "");
}

}  // namespace gpuharness
