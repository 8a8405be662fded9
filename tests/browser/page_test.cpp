#include "harness/compare/compare.hpp"
#include "harness/results/read_results.hpp"
#include "tests/browser/chromium.hpp"
#include "tests/harness/report/made_up.hpp"
#include "tests/support/faults.hpp"

namespace test {
BOOST_FIXTURE_TEST_SUITE(page, Folder)

using gpuharness::Results;
using gpuharness::write_reports;
using nlohmann::json;

Results published_run() {
  return gpuharness::read_results(product_root() / "share/gpuharness/h100.json");
}

BOOST_AUTO_TEST_CASE(it_is_one_file_that_fetches_nothing) {
  write_reports(path(), results_of({timed_case("tuned", 1)}));
  const std::string text = contents_of(path() / "report.html");
  BOOST_TEST(contains(text, "default-src 'none'"));
  for (const char* fetch : {" src=", "<link", "url(", "@import", "fetch(", "https:"}) {
    BOOST_TEST(text.find(fetch) == std::string::npos, fetch);
  }
}

BOOST_AUTO_TEST_CASE(a_gpu_run_has_every_chart_on_a_laptop_and_a_dark_phone, NEEDS_BROWSER) {
  write_reports(path(), published_run());
  for (const Screen screen : {Screen{1280, false}, Screen{360, true}}) {
    const json seen = in_browser(*this, R"js(
      const page = document.documentElement;
      return {
        verdict: texts(".verdict")[0],
        charts: all(".chart svg:has(.dots)").map((it) => it.getAttribute("aria-label")).join(),
        stages: all("#stages .stages").length,
        machine: texts("#machine")[0],
        broken: /NaN|undefined|Infinity|null/.test(all("main")[0].innerHTML),
        overflow: page.scrollWidth - page.clientWidth,
        red: Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]),
      };)js",
                                 screen);
    BOOST_TEST(seen["verdict"] == "passed");
    for (const char* chart : {"Roofline", "against size", "Speed-up", "Error against tolerance"}) {
      BOOST_TEST(contains(seen["charts"], chart));
    }
    BOOST_TEST(seen["stages"] > 0);
    BOOST_TEST(contains(seen["machine"], "H100"));
    BOOST_TEST(seen["broken"] == false);
    BOOST_TEST(seen["overflow"] == 0);
    BOOST_TEST((seen["red"] < 128) == screen.dark);
  }
}

BOOST_AUTO_TEST_CASE(a_failure_comes_first_with_the_place_of_its_wrong_elements, NEEDS_BROWSER) {
  run_config(*this, triple_config("variants: [host_right, host_leaves_the_tail], timing: false"),
             {"--out", "."});
  const json seen = in_browser(*this, R"js(
    const [buffer, wrong] = all(".failure .band, .failure .area").map((it) => it.getBBox());
    const seen = {verdict: texts(".verdict")[0], first: texts("section")[0],
                  place: (wrong.x - buffer.x) / buffer.width};
    press("host_right");
    return {...seen, ulps: texts("dialog[open] [aria-label='Errors in ULPs'] title")};)js");
  BOOST_TEST(seen["verdict"] == "failed");
  BOOST_TEST(contains(seen["first"], "never written"));
  BOOST_TEST(seen["place"] > 0.9);
  BOOST_TEST(seen["ulps"] == json::array({"4,097 elements"}));  // all correctly rounded
}

BOOST_AUTO_TEST_CASE(a_wrong_matrix_is_mapped_with_its_worst_tile, NEEDS_BROWSER) {
  Results results = results_of({untimed_case("wrong", gpuharness::Status::failed, "it is wrong")});
  results.cases[0].wrong_elements = {
      "y", {8, 12}, 96, {5}, gpuharness::ErrorMap{4, 8, {4, 0, 0, 1}, {2, 0, 0, 50}, 3}};
  write_reports(path(), results);
  const json seen = in_browser(*this, R"js(
    const [whole, worst] = all(".error-map .band, .worst-tile").map((it) => it.getBBox());
    return {left: (worst.x - whole.x) / whole.width, top: (worst.y - whole.y) / whole.height,
            opacities: all(".error-map .area").map((it) => Number(it.getAttribute("opacity"))),
            caption: texts(".error-map p")[0]};)js");
  BOOST_TEST(seen["left"].get<double>() == 8.0 / 12, boost::test_tools::tolerance(0.01));
  BOOST_TEST(seen["top"].get<double>() == 0.5, boost::test_tools::tolerance(0.01));
  BOOST_TEST_REQUIRE(seen["opacities"].size() == 2U);
  BOOST_TEST(seen["opacities"][0] < seen["opacities"][1]);
  BOOST_TEST(contains(seen["caption"], "rows 4 to 7, columns 8 to 11: 1 wrong, by up to 50 times"));
}

BOOST_AUTO_TEST_CASE(a_baseline_shows_before_and_after_with_the_samples, NEEDS_BROWSER) {
  Results results = results_of({timed_case("a", 1e-4), timed_case("b", 1.5e-4)});
  results.comparison = gpuharness::compare(
      results_of({timed_case("a", 1e-4), timed_case("b", 1e-4), timed_case("c", 1)}), results);
  write_reports(path(), results);
  const json seen = in_browser(*this, R"js(
    press("/b/");
    return [texts("#changes tbody tr").join("|"),
            all("dialog [aria-label=Samples] .dots").length];)js");
  BOOST_TEST(
      contains(seen[0], "b/n=8slower100 µs150 µs+50.0%12.5%12.5%|scan/reduce/c/n=8vanished"));
  BOOST_TEST(seen[1] == 2);
}

BOOST_AUTO_TEST_CASE(a_dot_names_its_case_and_opens_it, NEEDS_BROWSER) {
  Results results = results_of({timed_case("a", 1e-4), timed_case("b", 1e-2)});
  results.environment = published_run().environment;
  write_reports(path(), results);
  const json seen = in_browser(*this, R"js(
    const lowest = all("#sizes .dots").sort((a, b) => b.getBBox().y - a.getBBox().y)[0];
    const { x: clientX, y: clientY } = lowest.getBoundingClientRect();
    for (const type of ["pointermove", "click"]) {
      lowest.dispatchEvent(new MouseEvent(type, { clientX, clientY, bubbles: true }));
    }
    return texts(".tip:not([hidden]), dialog[open] .title");)js");
  BOOST_TEST_REQUIRE(seen.size() == 2U);
  for (const json& text : seen) BOOST_TEST(contains(text, "scan/reduce/b/n=8"));
}

BOOST_AUTO_TEST_CASE(ten_thousand_cases_make_a_small_page_that_sorts_and_filters, NEEDS_BROWSER) {
  Results results;
  results.environment = published_run().environment;
  for (int i = 0; i < 10'000; ++i) {
    const double seconds = 1e-6 * (1 + (i + 5000) % 10'000);
    results.cases.push_back(timed_case("v" + std::to_string(i), std::vector(6, seconds)));
  }
  write_reports(path(), results);
  const json seen = in_browser(*this, R"js(
    const first = () => texts("#cases td")[0];
    const seen = {elements: all("body *:not(option)").length};
    press("Time");
    seen.fastest = first();
    press("Time");
    seen.slowest = first();
    filter("PASSED v123");
    return {...seen, title: texts("#cases h2")[0], filtered: first()};)js");
  BOOST_TEST(seen["elements"] < 5000);
  BOOST_TEST(seen["fastest"] == "scan/reduce/v5000/n=8");
  BOOST_TEST(seen["slowest"] == "scan/reduce/v4999/n=8");
  BOOST_TEST(seen["title"] == "Cases (11 of 10,000)");
  BOOST_TEST(seen["filtered"] == "scan/reduce/v1239/n=8");
}

BOOST_AUTO_TEST_CASE(names_stay_text_and_odd_figures_break_nothing, NEEDS_BROWSER) {
  const std::string markup = R"(</script><!--<script>"'><img src=x>)";
  Results results = results_of({timed_case(markup, 1e-4), timed_case("__proto__", 0.0),
                                untimed_case("wrong", gpuharness::Status::failed, markup)});
  results.environment = published_run().environment;
  results.environment.devices[0].name = markup;
  results.cases[0].op = markup;
  results.cases[0].metrics = {{markup, NAN}};
  results.cases[0].timing.emplace().stages = {{markup, 1e-5}, {"b", 0}};
  results.cases[2].accuracy.emplace().bound_used = INFINITY;
  results.comparison = gpuharness::compare(results, results);
  write_reports(path(), results);
  const json seen = in_browser(*this, R"js(
    for (const name of ["__proto__", "/wrong/", "<img"]) press(name);
    return [all("img").length, texts(".failure p")[0], texts("dialog")[0]];)js");
  BOOST_TEST(seen[0] == 0);
  BOOST_TEST(seen[1] == markup);
  BOOST_TEST(contains(seen[2], markup + "not finite"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
