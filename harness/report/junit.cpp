// A suite for each operation and a test for each case. Whatever fails the gate fails a test here,
// so that a CI system which reads only this file reaches the same verdict.
#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>
#include <unordered_map>

#include "harness/report/digest.hpp"
#include "harness/report/escapes.hpp"
#include "harness/report/wording.hpp"
#include "harness/report/writers.hpp"

namespace gpuharness {
namespace {

// At least one is set. A vanished case and the run as a whole have no result.
struct JunitTest {
  const CaseResult* result;
  const GateFailure* failure;

  [[nodiscard]] bool is_error() const {
    return result != nullptr &&
           (result->status == Status::crashed || result->status == Status::timeout);
  }
  [[nodiscard]] bool is_skipped() const {
    return failure == nullptr && result->status == Status::skipped;
  }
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

  void put_on(pugi::xml_node node) const {
    node.append_attribute("tests") = tests;
    node.append_attribute("failures") = failures;
    node.append_attribute("errors") = errors;
  }
};

void set_text(pugi::xml_node node, const char* attribute, std::string_view text) {
  node.append_attribute(attribute) = legible(text).c_str();
}

// Some readers show only an element's text, and others only its message, so both hold the reason.
void describe_failure(pugi::xml_node node, const GateFailure& failure) {
  set_text(node, "type", failure.kind);
  set_text(node, "message", failure.message);
  std::string text = legible(failure.message);
  for (const std::string& detail : failure.details) text += '\n' + legible(detail);
  if (failure.again) text += "\nagain: " + legible(*failure.again);
  node.text() = text.c_str();
}

void describe_test(pugi::xml_node node, std::string_view suite, const JunitTest& test) {
  const CaseResult* result = test.result;
  set_text(node, "classname", suite);
  set_text(node, "name", result ? result->id : test.failure->id);
  set_text(node, "time",
           fmt::format("{:.9f}", result && result->timing ? result->timing->median_s : 0.0));
  if (test.failure) {
    describe_failure(node.append_child(test.is_error() ? "error" : "failure"), *test.failure);
  } else if (result && test.is_skipped()) {
    set_text(node.append_child("skipped"), "message", result->reason);
  }
  const std::string limits = result ? limits_of_check(*result) : "";
  if (!limits.empty()) node.append_child("system-out").text() = legible(limits).c_str();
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

  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  set_text(root, "name", "gpuharness");
  set_text(root, "time", fmt::format("{:.3f}", results.environment.wall_s));
  JunitCounts total;
  for (const auto& [name, tests] : suites) {
    pugi::xml_node suite = root.append_child("testsuite");
    set_text(suite, "name", name);
    JunitCounts counts;
    counts.add(tests);
    counts.put_on(suite);
    suite.append_attribute("skipped") = counts.skipped;  // Jenkins refuses it on the root
    total.add(tests);
    for (const JunitTest& test : tests) describe_test(suite.append_child("testcase"), name, test);
  }
  total.put_on(root);
  document.save(out, "  ");
}

}  // namespace gpuharness
