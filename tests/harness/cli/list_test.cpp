#include "tests/support/needs.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(list_and_devices)

BOOST_AUTO_TEST_CASE(list_shows_an_operations_parameters_buffers_variants_and_knobs) {
  const Ran ran = run_program(Folder{}, {"list", "scan/exclusive_sum"});
  BOOST_TEST(exits_with(ran, 0));
  for (const char* part : {"dtype", "i32, i64, f32, f64", "output", "original2", "knob vt = 5"}) {
    BOOST_TEST(contains(ran.out, part));
  }
  BOOST_TEST(contains(run_program(Folder{}, {"list"}).out, "lattice/add_assign_s2sd"));
}

BOOST_AUTO_TEST_CASE(list_gives_json_for_a_further_plugin) {
  const Ran ran = run_program(
      Folder{}, {"list", "faults/increment", "--json", "--plugin", test_plugin("faults")});
  const auto operation = nlohmann::json::parse(ran.out)["plugins"][0]["operations"][0];
  BOOST_TEST(operation["buffers"][1]["shape"].dump() == "[2,3]");
  BOOST_TEST(operation["buffers"][1]["in_place"] == true);
  BOOST_TEST(operation["variants"][0]["backend"] == "host");
}

BOOST_AUTO_TEST_CASE(list_refuses_an_unknown_operation_with_the_nearest) {
  const Ran ran = run_program(Folder{}, {"list", "scan/reduse"});
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(contains(ran.err, R"(Did you mean "scan/reduce"?)"));
}

TEST_ON_EACH_DEVICE(devices_shows_measured_limits) {
  const auto json = nlohmann::json::parse(run_program(Folder{}, {"devices", "--json"}).out);
  const auto& found = json["devices"].at(device == "host" ? 0 : 1);
  BOOST_TEST(found["backend"] == device);
  for (const char* key : {"copy_bytes_per_s", "f32_flops_per_s", "f64_flops_per_s"}) {
    BOOST_TEST(found["limits"][key] > 0, key);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
