#include "harness/results/read_results.hpp"

#include <cmath>
#include <regex>

#include "harness/compare/compare.hpp"
#include "tests/harness/report/made_up.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(reading_results)

std::string saved_run() {
  Results results = test::results_of(
      {test::timed_case("tuned", 0.1 + 0.2), test::untimed_case("a\"\n", Status::failed, "[[é")});
  results.environment.seed = std::numeric_limits<std::int64_t>::max();
  results.environment.devices.emplace_back().backend = BackendKind::cuda;
  results.cases[0].params = {{"z", true}, {"y", 9.0}, {"x", std::int64_t{-9}}, {"w", "9"}};
  results.cases[0].metrics = {{"lost", NAN}, {"huge", INFINITY}};
  results.cases[1].wrong_elements = {"y",
                                     {2, 3},
                                     1,
                                     {0, 1, 0, 0, 0, 1},
                                     gpuharness::ErrorMap{1, 2, {1, 0, 0, 1}, {2.5, 0, 0, 7}, 3}};
  results.requirements.emplace_back().measured = INFINITY;
  results.comparison = compare(test::results_of({test::timed_case("tuned", 0.2)}), results);
  return test::written_by(write_results_json, results);
}

std::string saved_again(const std::string& text) {
  const test::Folder folder;
  folder.write("results.json", text);
  return test::written_by(write_results_json, read_results(folder.path()));
}

std::string refusal_of(const std::string& text) {
  return test::refusal([&] { saved_again(text); });
}

std::string edited(const std::string& from, const std::string& to) {
  std::string text = saved_run();
  return text.replace(text.rfind(from), from.size(), to);
}

BOOST_AUTO_TEST_CASE(a_read_and_a_write_give_the_same_file) {
  BOOST_TEST(saved_again(saved_run()) == saved_run());
}

BOOST_AUTO_TEST_CASE(a_file_of_version_1_opens_whole) {
  const std::string text =
      test::contents_of(test::product_root() / "libexec/gpuharness/results_v1.json");
  const auto stored = nlohmann::json::parse(text);
  BOOST_TEST(stored["schema_version"] == 1);
  BOOST_TEST(stored["cases"].size() == 295U);
  for (const auto& change : nlohmann::json::diff(stored, nlohmann::json::parse(saved_again(text))))
    BOOST_TEST((change["op"] == "add" || change["path"] == "/schema_version"), change);
}

BOOST_AUTO_TEST_CASE(a_bom_crlf_and_the_keys_of_a_later_release_change_nothing) {
  const std::string windows = std::regex_replace(saved_run(), std::regex{"\n"}, "\r\n");
  BOOST_TEST(saved_again("\xef\xbb\xbf" + windows) == saved_run());
  BOOST_TEST(saved_again(edited(R"("vendor")", R"("later":[1],"vendor")")) == saved_run());
}

BOOST_AUTO_TEST_CASE(a_file_that_is_cut_anywhere_is_refused) {
  const std::string whole = saved_run();
  for (std::size_t size = 1; size + 1 < whole.size(); size += 37) {
    BOOST_TEST(test::contains(refusal_of(whole.substr(0, size)), "results.json: is cut short"));
  }
}

BOOST_AUTO_TEST_CASE(a_bad_file_is_refused_with_its_name_and_the_cause) {
  const std::vector<std::pair<std::string, std::string>> files{
      {"", "is empty"},
      {"benchmarks:\n", "is not valid JSON in UTF-8, from line 1"},
      {"[1]", "does not hold the results of a run"},
      {R"({"context": {}, "benchmarks": []})", "does not hold the results of a run"},
      {std::string(100000, '['), "is nested too deeply"},
      {"1e999", "holds a number that is too large"},
      {edited(R"(_version": 2)", R"(_version": 3)"), "has schema_version 3"},
      {edited(R"(:"failed")", R"(:"fine")"), "cases[1].status must be one of passed, failed,"},
      {edited(R"("status":"failed",)", ""), R"(cases[1] has no "status")"},
      {edited(R"("checked":0)", R"("checked":-1)"), "cases[0].accuracy.checked must be an integer"},
      {edited(R"("held":false)", R"("held":0)"), "cases[0].timing.held must be true or false"},
      {edited(R"("ci95_s":[)", R"("ci95_s":[1,)"), "cases[0].timing.ci95_s must have 2 items"},
      {edited(R"("samples_s":[)", R"("samples_s":["1",)"),
       "cases[0].timing.samples_s[0] must be a"},
      {edited(R"("samples_s":[)", R"("samples_s":[null,)"), "cases[0].timing holds a time that is"},
      {edited(R"(a\"\n/n=8)", "tuned/n=8"), R"(has the case "scan/reduce/tuned/n=8" twice)"}};
  for (const auto& [text, cause] : files) {
    BOOST_TEST(test::contains(refusal_of(text), "results.json: " + cause));
  }
  BOOST_TEST(test::contains(test::refusal([] { read_results("none.json"); }),
                            "none.json: cannot be read: No such file"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
