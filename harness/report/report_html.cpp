// The page draws itself from a copy of results.json, and a digest of what other formats say too.
#include "harness/report/digest.hpp"
#include "harness/report/page_assets.hpp"
#include "harness/report/page_template.hpp"
#include "harness/report/wording.hpp"
#include "harness/report/writers.hpp"
#include "harness/results/json.hpp"
#include "harness/results/speed_up.hpp"

namespace gpuharness {

void fields(Is<GateFailure> auto& record, const auto& field) {
  field("id", record.id);
  field("kind", record.kind);
  field("message", record.message);
  field("details", record.details);
  field("again", record.again);
}

namespace {

std::string page_digest(const Results& results, const std::vector<GateFailure>& failures) {
  Json digest;
  digest["facts"] = run_facts(results.environment);
  digest["warnings"] = run_warnings(results);
  digest["changes"] = results.comparison ? count_changes(*results.comparison) : "";
  Json& baselines = digest["baselines"] = Json::array();  // for each case, another's index
  for (const auto& speed_up : speed_ups(results)) {
    baselines.push_back(speed_up ? speed_up->over - results.cases.data() : -1);
  }
  digest["failures"] = encode(failures);
  return json_text(digest, -1);
}

}  // namespace

void write_html(std::ostream& out, const Results& results, std::string_view results_json) {
  const std::vector<GateFailure> failures = gate_failures(results);
  fill_template(out, page_html, [&](std::string_view slot) {
    if (slot == "verdict") out << (failures.empty() ? "passed" : "failed");
    if (slot == "counts") out << count_cases(results.summary());
    if (slot == "style") out << page_css;
    if (slot == "script") out << page_js;
    if (slot == "digest") write_without_tags(out, page_digest(results, failures));
    if (slot == "results") write_without_tags(out, results_json);
  });
}

}  // namespace gpuharness
