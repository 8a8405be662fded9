#include "harness/report/audit_report.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/report/record_fields.hpp"
#include "harness/report/table.hpp"

namespace gpuharness {
namespace {

constexpr int audit_schema_version = 1;

void include(Audit& into, const Audit& part) {
  for (const auto& [spoiling, finding] : part.findings) {
    Finding& strictest = entry(into.findings, spoiling);
    strictest = std::max(strictest, finding);
  }
  for (const std::string& output : part.exempt) {
    if (std::ranges::count(into.exempt, output) == 0) into.exempt.push_back(output);
  }
}

std::string spoilings_with(const Audit& audit, Finding wanted) {
  std::vector<std::string> names;
  for (const auto& [spoiling, finding] : audit.findings) {
    if (finding == wanted) names.push_back(spoiling);
  }
  return fmt::format("{}", fmt::join(names, ", "));
}

void add_audit_row(Table& table, const std::string& name, const Audit& audit, Style accepted) {
  const auto rejected =
      std::ranges::count(audit.findings, Finding::rejected, &Named<Finding>::value_type::second);
  table.add_row(
      {{name},
       {audit.findings.empty() ? "exempt"
                               : fmt::format("{} of {}", rejected, audit.findings.size())},
       {spoilings_with(audit, Finding::accepted), accepted},
       {spoilings_with(audit, Finding::unchanged), Style::dim}});
}

}  // namespace

AuditReport::AuditReport(const Results& run) : results{run} {
  for (const CaseResult& it : results.cases) {
    if (!it.audit) continue;
    auto operation = std::ranges::find(operations, it.op, &OperationAudit::op);
    if (operation == operations.end()) operation = operations.insert(operation, {it.op, 0, {}});
    ++operation->problems;
    include(operation->audit, *it.audit);
  }
}

std::vector<std::string> AuditReport::blind_spots() const {
  std::vector<std::string> spots;
  for (const OperationAudit& it : operations) {
    const std::string spoilings = spoilings_with(it.audit, Finding::accepted);
    if (!spoilings.empty())
      spots.push_back(fmt::format("{}: no case rejects {}", it.op, spoilings));
  }
  return spots;
}

void AuditReport::write_json(std::ostream& out) const {
  Json json{{"schema_version", audit_schema_version},
            {"environment", encode(results.environment)},
            {"blind_spots", blind_spots()},
            {"operations", Json::array()},
            {"problems", Json::array()}};
  for (const OperationAudit& it : operations) {
    json["operations"]
        .emplace_back(Json{{"op", it.op}, {"problems", it.problems}})
        .update(encode(it.audit));
  }
  for (const CaseResult& it : results.cases) {
    if (!it.audit && !it.is_failure()) continue;
    const Json problem{
        {"id", it.id}, {"op", it.op}, {"status", encode(it.status)}, {"reason", it.reason}};
    json["problems"].emplace_back(problem).update(encode(it.audit.value_or(Audit{})));
  }
  out << json_text(json, 1) << '\n';
}

void AuditReport::write_console(std::ostream& out, bool colour) const {
  for (const OperationAudit& operation : operations) {
    Table table{{"problem", "rejected", "accepted", "changed nothing"}, 4};
    for (const CaseResult& it : results.cases) {
      if (!it.audit || it.op != operation.op) continue;
      add_audit_row(table, it.problem_label.empty() ? "(defaults)" : it.problem_label, *it.audit,
                    Style::plain);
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
  for (const CaseResult& it : results.cases) {
    if (it.is_failure()) faults.push_back(fmt::format("{}: {}", it.id, it.reason));
  }
  for (const std::string& fault : faults) out << styled(fault, Style::bad, colour) << '\n';
  out << fmt::format(
      "operations audited: {}; with a blind spot: {}; cases that failed: {}; seed {}\n",
      operations.size(), blind_spots().size(), results.summary().failed, results.environment.seed);
}

}  // namespace gpuharness
