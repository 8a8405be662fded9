#include <pugixml.hpp>

#include "harness/compare/compare.hpp"
#include "harness/report/audit_report.hpp"
#include "harness/report/escapes.hpp"
#include "tests/harness/report/made_up.hpp"
#include "tests/support/program.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(formats)

using test::contains;
using test::results_of;
using test::timed_case;
using test::untimed_case;
using test::written_by;

// One case for each way of failing the gate, one that passes and one that is skipped.
Results troubled_run(const std::string& reason = "3 elements are wrong") {
  Results results =
      results_of({timed_case("cub", 2e-4), timed_case("slow", 1e-4), timed_case("short", 4e-4),
                  untimed_case("wrong", Status::failed, reason),
                  untimed_case("hung", Status::timeout, "too long"),
                  untimed_case("idle", Status::skipped, "no GPU")});
  results.requirements.push_back({results.cases[2].id,
                                  "a.yaml:3:1",
                                  "time_at_most_s",
                                  1e-4,
                                  {},
                                  4e-4,
                                  Verdict::missed,
                                  "late"});
  results.comparison =
      compare(results_of({timed_case("slow", 0.8e-4), timed_case("gone", 1e-4)}), results);
  return results;
}

std::string xpath_in(const Results& results, const char* query) {
  pugi::xml_document document;
  BOOST_TEST_REQUIRE(!!document.load_string(written_by(write_junit, results).c_str()));
  return pugi::xpath_query{query}.evaluate_string(document);
}

BOOST_AUTO_TEST_CASE(whatever_fails_the_gate_fails_a_junit_test) {
  for (const auto& [query, wanted] : std::vector<std::pair<const char*, const char*>>{
           {"count(//testcase)", "7"},
           {"concat(/*/@tests, /*/@failures, /*/@errors, sum(/*/*/@skipped))", "7411"},
           {"count(//testcase[contains(@name, '/cub/')]/*)", "0"},
           {"number(//testcase[contains(@name, '/cub/')]/@time)", "0.0002"},
           {"//testcase[contains(@name, '/slow/')]/failure/@message",
            "100 µs against 80.0 µs in the baseline: +25.0%"},
           {"//testcase[contains(@name, '/short/')]/failure", "late\nrequired at a.yaml:3:1"},
           {"//testcase[contains(@name, '/wrong/')]/failure/@message", "3 elements are wrong"},
           {"//testcase[contains(@name, '/hung/')]/error/@type", "timeout"},
           {"//testcase[contains(@name, '/gone/')]/failure/@type", "vanished"},
           {"//testcase[contains(@name, '/idle/')]/skipped/@message", "no GPU"}}) {
    BOOST_TEST(xpath_in(troubled_run(), query) == wanted);
  }
}

BOOST_AUTO_TEST_CASE(a_run_that_is_interrupted_or_empty_is_green_in_no_format) {
  Results stopped = results_of({timed_case("cub", 1)});
  BOOST_TEST(contains(written_by(write_markdown, stopped), "## gpuharness: passed"));
  stopped.environment.interrupted = true;
  std::ostringstream audit;
  AuditReport{stopped}.write_console(audit, false);
  BOOST_TEST(contains(audit.str(), "interrupted"));
  for (const Results& results : {stopped, results_of({untimed_case("idle", Status::skipped)})}) {
    BOOST_TEST(xpath_in(results, "count(//failure)") == "1");
    BOOST_TEST(contains(written_by(write_markdown, results), "## gpuharness: failed"));
  }
}

BOOST_AUTO_TEST_CASE(the_csv_has_a_row_for_each_case_and_a_column_for_each_parameter) {
  Results results = troubled_run();
  results.cases[1].metrics = {{"drift", -0.5}};
  std::istringstream text{written_by(write_csv, results)};
  std::vector<std::string> rows;
  for (std::string row; std::getline(text, row);) {
    rows.push_back(row);
    BOOST_TEST(std::ranges::count(row, ',') == std::ranges::count(rows[0], ','));
  }
  BOOST_TEST_REQUIRE(rows.size() == 7U);
  BOOST_TEST(rows[0].ends_with(
      R"(,change,before_s,expected_from,"params.dtype","params.n","metrics.drift")"));
  BOOST_TEST(contains(rows[2], R"("slow",cuda,passed,,0.0001,0.0001,0.0001,25,)"));
  BOOST_TEST(contains(rows[2], R"(,2,"cub",0.125,derived,)"));
  BOOST_TEST(rows[2].ends_with(R"(,slower,8e-05,,"f32",8,-0.5)"));
}

BOOST_AUTO_TEST_CASE(the_summary_has_the_failures_and_the_changes_before_the_cases) {
  const std::string page = written_by(write_markdown, troubled_run());
  BOOST_TEST(contains(page, "**failed** `scan/reduce/wrong/n=8`\n  - `3 elements are wrong`"));
  BOOST_TEST(contains(page, "| `scan/reduce/slow/n=8` | **slower** | 80.0 µs | 100 µs | +25.0% |"));
  BOOST_TEST(page.find("**slower** |") < page.find("2.00x `cub`"));
}

BOOST_AUTO_TEST_CASE(the_summary_fits_a_comment_whatever_the_run) {
  Results results;
  for (int i = 0; i < 1000; ++i) {
    const std::string name = std::to_string(i) + std::string(1000, '<');
    results.cases.push_back(i % 2 == 0 ? timed_case(name, 1)
                                       : untimed_case(name, Status::failed, name));
  }
  results.comparison = compare(results_of({results.cases[0]}), results);
  const std::string page = written_by(write_markdown, results);
  BOOST_TEST(page.size() < 65536U);
  BOOST_TEST(contains(page, "more in report.html"));
}

BOOST_AUTO_TEST_CASE(a_message_stays_text_in_every_format) {
  const Results results = troubled_run("=1+\"</script><b>&]]>{{script}}\n\x01\xff\xef\xbf\xbf");
  const std::string legible = "=1+\"</script><b>&]]>{{script}}\\x0a\\x01\uFFFD\uFFFD";
  BOOST_TEST(xpath_in(results, "//failure[@type='failed']/@message") == legible);
  BOOST_TEST(contains(written_by(write_csv, results), ",\"'=1+\"\"" + legible.substr(4) + "\","));
  std::ostringstream page;
  write_html(page, results, written_by(write_results_json, results));
  BOOST_TEST(contains(page.str(), R"(\u003cb>&]]>{{script}})"));
  for (const std::string& text : {page.str(), written_by(write_markdown, results)}) {
    BOOST_TEST(text.find("<b>") == std::string::npos);
  }
}

BOOST_AUTO_TEST_CASE(formulas_and_markdown_are_disarmed) {
  BOOST_TEST(csv_text(" @SUM(A1)") == "\"' @SUM(A1)\"");
  BOOST_TEST(csv_text("-1+1") == "\"'-1+1\"");
  BOOST_TEST(csv_text("\t=1") == R"("\x09=1")");
  BOOST_TEST(csv_text("n=-1") == "\"n=-1\"");
  BOOST_TEST(markdown_code("@all *a* #1") == "`@all *a* #1`");
  BOOST_TEST(markdown_code("a|`*") == "<code>a&#124;&#96;&#42;</code>");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
