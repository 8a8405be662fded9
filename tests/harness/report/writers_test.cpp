#include "harness/report/writers.hpp"

#include <sstream>

#include "tests/harness/report/made_up.hpp"
#include "tests/support/program.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(writers)

using test::timed_case;

Results made_up_results() {
  return test::results_of({timed_case("original", 9e-6), timed_case("thrust", 6e-6),
                           timed_case("cub", 5e-6), timed_case("tuned", 4e-6),
                           test::untimed_case("broken", Status::crashed, "it said \x1b[2J\"\xff")});
}

std::string console_of(const Results& results, bool colour = false) {
  std::ostringstream out;
  write_console(out, results, colour);
  return out.str();
}

nlohmann::json json_of(void (*write)(std::ostream&, const Results&)) {
  return nlohmann::json::parse(test::written_by(write, made_up_results()));
}

BOOST_AUTO_TEST_CASE(the_table_compares_with_the_fastest_vendor_variant) {
  BOOST_TEST(test::contains(console_of(made_up_results()), R"(
scan/reduce
  case  variant   verdict  error used  depth     time     warm       rate  of limit   speed-up
  n=8   original  passed        12.5%     12  9.00 µs  4.50 µs   667 GB/s     22.2%  0.56x cub
        thrust    passed        12.5%     12  6.00 µs  3.00 µs  1000 GB/s     33.3%  0.83x cub
        cub       passed        12.5%     12  5.00 µs  2.50 µs  1200 GB/s     40.0%  1.00x cub
        tuned     passed        12.5%     12  4.00 µs  2.00 µs  1500 GB/s     50.0%  1.25x cub
        broken    crashed
)"));
}

BOOST_AUTO_TEST_CASE(without_a_vendor_variant_it_compares_with_the_baseline) {
  Results results;
  results.cases = {timed_case("original", 8e-6), timed_case("tuned", 4e-6)};
  BOOST_TEST(test::contains(console_of(results), "2.00x original"));
}

BOOST_AUTO_TEST_CASE(a_long_label_does_not_push_the_table_past_120_columns) {
  Results results = made_up_results();
  results.cases.front().problem_label = std::string(100, 'n');
  std::istringstream lines{console_of(results)};
  for (std::string line; std::getline(lines, line);) BOOST_TEST(line.size() <= 120, line);
}

BOOST_AUTO_TEST_CASE(only_colour_sends_escapes_and_a_message_never_does) {
  BOOST_TEST(console_of(made_up_results()).find('\x1b') == std::string::npos);
  const std::string coloured = console_of(made_up_results(), true);
  BOOST_TEST(test::contains(coloured, "\x1b[32mpassed"));
  BOOST_TEST(test::contains(coloured, R"(it said \x1b[2J)"));
}

BOOST_AUTO_TEST_CASE(results_json_has_the_keys_that_scripts_rely_on) {
  const auto json = json_of(write_results_json);
  for (const char* key :
       {"/environment/commit", "/environment/dirty", "/environment/seed", "/environment/wall_s",
        "/cases/0/reason", "/cases/0/accuracy/max_abs_error", "/cases/0/accuracy/max_rel_error",
        "/cases/0/accuracy/max_ulp", "/cases/0/timing/ci95_s/1", "/cases/0/timing/samples_s/24",
        "/cases/0/throughput/bytes_per_s", "/cases/0/throughput/flops_per_s",
        "/cases/0/throughput/items_per_s", "/cases/0/throughput/fraction_of_limit"}) {
    BOOST_TEST(json.contains(nlohmann::json::json_pointer{key}), key);
  }
  BOOST_TEST(json["schema_version"] == 2);
  BOOST_TEST(json["environment"]["gpu"].is_null());
  BOOST_TEST(json["summary"]["passed"] == 4);
  BOOST_TEST(json["summary"]["failed"] == 1);

  const auto& tuned = json["cases"][3];
  BOOST_TEST(tuned["id"] == "scan/reduce/tuned/n=8");
  BOOST_TEST(tuned["backend"] == "cuda");
  BOOST_TEST(tuned["params"].dump() == R"({"dtype":"f32","n":8})");
  BOOST_TEST(tuned["accuracy"]["bound_used"] == 0.125);
  BOOST_TEST(tuned["timing"]["median_s"] == 4e-6);
  BOOST_TEST(tuned["timing"]["stages"].is_object());
  BOOST_TEST(tuned["metrics"].is_object());
  BOOST_TEST(json["cases"][4]["status"] == "crashed");
}

BOOST_AUTO_TEST_CASE(benchmark_json_has_ten_repetitions_and_a_median_for_each_timed_case) {
  const auto rows = json_of(write_benchmark_json)["benchmarks"];
  BOOST_TEST_REQUIRE(rows.size() == 4 * 11);
  int iterations = 0;
  for (std::size_t i = 0; i < 10; ++i) iterations += rows[i]["iterations"].get<int>();
  BOOST_TEST(iterations == 25);
  BOOST_TEST(rows[10]["name"] == "scan/reduce/original/n=8_median");
  BOOST_TEST(rows[10]["real_time"].get<double>() == 9000, boost::test_tools::tolerance(1e-12));
  BOOST_TEST(rows[10]["time_unit"] == "ns");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
