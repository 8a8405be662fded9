// A suite for each operation and a test for each case. Whatever fails the gate fails a test here,
// so that a CI system which reads only this file reaches the same verdict.
#include <fmt/format.h>

#include <map>
#include <unordered_map>

#include "harness/report/digest.hpp"
#include "harness/report/escapes.hpp"
#include "harness/report/writers.hpp"

namespace gpuharness {
namespace {

// At least one is set. A vanished case and the run as a whole have no result.
struct JunitTest {
  const CaseResult* result;
  const GateFailure* failure;

  [[nodiscard]] bool is_error() const {
    return result && (result->status == Status::crashed || result->status == Status::timeout);
  }
  [[nodiscard]] bool is_skipped() const { return !failure && result->status == Status::skipped; }
};

struct JunitCounts {
  std::size_t tests = 0;
  std::size_t failures = 0;
  std::size_t errors = 0;
  std::size_t skipped = 0;

  void add(const std::vector<JunitTest>& suite) {
    for (const JunitTest& test : suite) {
      ++tests;
      if (test.failure) ++(test.is_error() ? errors : failures);
      if (test.is_skipped()) ++skipped;
    }
  }

  [[nodiscard]] std::string attributes() const {
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", tests, failures,
                       errors, skipped);
  }
};

// GitLab shows only an element's text, and others only its message, so both hold the reason.
void write_junit_failure(std::ostream& out, const GateFailure& failure, const char* element) {
  const std::string message = xml_text(failure.message);
  out << fmt::format(R"(<{} type="{}" message="{}">{})", element, failure.kind, message, message);
  for (const std::string& detail : failure.details) out << '\n' << xml_text(detail);
  if (failure.again) out << "\nagain: " << xml_text(*failure.again);
  out << "</" << element << '>';
}

void write_junit_test(std::ostream& out, const std::string& suite, const JunitTest& test) {
  const CaseResult* result = test.result;
  out << fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.9f}">)", suite,
                     xml_text(result ? result->id : test.failure->id),
                     result && result->timing ? result->timing->median_s : 0.0);
  if (test.failure) {
    write_junit_failure(out, *test.failure, test.is_error() ? "error" : "failure");
  } else if (result && test.is_skipped()) {
    out << R"(<skipped message=")" << xml_text(result->reason) << R"("/>)";
  }
  out << "</testcase>\n";
}

}  // namespace

void write_junit(std::ostream& out, const Results& results) {
  const std::vector<GateFailure> failures = gate_failures(results);
  std::unordered_map<std::string_view, const GateFailure*> unplaced;
  for (const GateFailure& failure : failures) unplaced[failure.id] = &failure;

  std::map<std::string_view, std::vector<JunitTest>> suites;
  for (const CaseResult& result : results.cases) {
    const auto found = unplaced.extract(result.id);
    suites[result.op].push_back({&result, found.empty() ? nullptr : found.mapped()});
  }
  for (const GateFailure& failure : failures) {
    if (unplaced.contains(failure.id)) suites["gate"].push_back({nullptr, &failure});
  }

  JunitCounts total;
  for (const auto& [name, tests] : suites) total.add(tests);
  out << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
      << fmt::format("<testsuites name=\"gpuharness\" {} time=\"{:.3f}\">\n", total.attributes(),
                     results.environment.wall_s);
  for (const auto& [name, tests] : suites) {
    JunitCounts counts;
    counts.add(tests);
    const std::string suite = xml_text(name);
    out << fmt::format("  <testsuite name=\"{}\" {}>\n", suite, counts.attributes());
    for (const JunitTest& test : tests) write_junit_test(out, suite, test);
    out << "  </testsuite>\n";
  }
  out << "</testsuites>\n";
}

}  // namespace gpuharness
