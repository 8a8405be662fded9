#include "tests/browser/chromium.hpp"
#include "tests/support/made_up_runs.hpp"

namespace test {
BOOST_FIXTURE_TEST_SUITE(history_page, Folder)

nlohmann::json in_history(const Folder& folder, const std::string& script, Screen screen = {}) {
  BOOST_TEST_REQUIRE(exits_with(run_program(folder, {"history"}), 0));
  return in_browser(folder, script, screen, "reports/history.html");
}

BOOST_AUTO_TEST_CASE(it_plots_and_marks_what_moved_on_a_dark_phone, NEEDS_BROWSER) {
  store_forty_runs(*this);
  const nlohmann::json seen = in_history(*this, R"js(
    const page = document.documentElement;
    const step = all(".step")[0];
    const [band, dots] = [step, step.parentNode.querySelector(".dots")].map((it) => it.getBBox());
    const seen = {
      order: texts(".series .id").join(" "),
      charts: all(".chart svg:has(.dots)").length,
      stepStartsAt: Math.round(39 * (band.x - dots.x) / dots.width),
      said: texts(".movement").join(),
      broken: /NaN|undefined|Infinity|null/.test(all("main")[0].innerHTML),
      overflow: page.scrollWidth - page.clientWidth,
    };
    filter("drift");
    seen.filtered = texts(".series .id").join(" ");
    press("drifting");
    seen.rows = all("dialog tbody tr").length;
    return seen;)js",
                                         {360, true});
  BOOST_TEST(seen["order"] == "mine/sum/drifting/ mine/sum/stepped/ mine/sum/steady/");
  BOOST_TEST(seen["charts"] == 6);
  BOOST_TEST(seen["stepStartsAt"] == 24);
  BOOST_TEST(contains(seen["said"], "step of +10.0% at r25"));
  BOOST_TEST(seen["broken"] == false);
  BOOST_TEST(seen["overflow"] == 0);
  BOOST_TEST(seen["filtered"] == "mine/sum/drifting/");
  BOOST_TEST(seen["rows"] == 40);
}

BOOST_AUTO_TEST_CASE(users_text_stays_text_and_a_failure_shows, NEEDS_BROWSER) {
  const std::string markup = "</script><img id=made>{{script}}";
  nlohmann::json run = stored_run(0, {stored_case(markup, 1e-3)});
  run["environment"]["revision"] = {{"commit", markup}, {"subject", markup}};
  write("reports/0/results.json", run.dump());
  run["environment"]["started"] = "2027";
  run["cases"][0]["status"] = "failed";
  run["cases"][0]["accuracy"]["bound_used"] = nullptr;
  write("reports/1/results.json", run.dump());
  write("reports/<img id=made>/results.json", "{");
  const nlohmann::json seen = in_history(*this, R"js(
    press("mine/sum");
    return {made: all("#made").length, id: texts(".series .id")[0], badge: texts(".badge")[0],
            warning: texts(".warning")[0], row: texts("dialog td")[0],
            broken: /NaN|undefined|Infinity|null/.test(all("main")[0].innerHTML)};)js");
  BOOST_TEST(seen["made"] == 0);
  BOOST_TEST(seen["id"] == "mine/sum/" + markup + "/");
  BOOST_TEST(seen["badge"] == "failed");
  BOOST_TEST(contains(seen["warning"], "<img id=made>/results.json: is cut short"));
  BOOST_TEST(contains(seen["row"], markup));
  BOOST_TEST(seen["broken"] == false);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
