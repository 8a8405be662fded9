#include <numeric>

#include "tests/support/npy_file.hpp"
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(memory)

// Just large, and a prime, so that the parts differ in length.
constexpr std::size_t large = 8'388'617;

// Under ASan the references are slow enough to be cached, which would write gigabytes, and ASan's
// own memory for that would count towards the peak.
Ran run_ramps(const Folder& folder, const std::string& variant, const std::string& params,
              Arguments options = {}) {
  options.insert(options.end(), {"--check-only", "--no-cache"});
  return run_config(folder,
                    "plugins: [" + test_plugin("ramps") +
                        "]\nbenchmarks: [{op: ramps/count, variants: " + variant + ", params: {" +
                        params + "}}]",
                    options);
}

Ran run_large_ramps(const Folder& folder, const std::string& variant,
                    const Arguments& options = {}) {
  return run_ramps(folder, variant, "n: " + std::to_string(large), options);
}

BOOST_AUTO_TEST_CASE(a_large_case_is_checked_whole_within_four_times_its_buffers) {
  const std::size_t idle = run_ramps({}, "right", "n: 1").peak_bytes;
  const Ran ran = run_large_ramps({}, "right");
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.only_case()["accuracy"]["checked"] == 2 * large);
  BOOST_TEST(ran.peak_bytes <= idle + 4 * (8 * large));
}

BOOST_AUTO_TEST_CASE(so_is_one_that_works_in_place) {
  const auto negate = [](std::size_t n) {
    return run_config({},
                      "plugins: [" + test_plugin("ramps") +
                          "]\nbenchmarks: [{op: ramps/negate, params: {n: " + std::to_string(n) +
                          "}}]",
                      {"--check-only", "--no-cache"});
  };
  const Ran ran = negate(2 * large);
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.only_case()["accuracy"]["checked"] == 2 * large);
  BOOST_TEST(ran.peak_bytes <= negate(1).peak_bytes + 4 * (8 * large));
}

BOOST_AUTO_TEST_CASE(wrong_elements_in_different_parts_are_reported_together) {
  const Ran ran = run_large_ramps({}, "wrong_ends");
  BOOST_TEST(
      contains(ran.only_case()["reason"],
               R"(2 of 8388617 elements of "real" are outside the tolerance: [0], [8388616])"));
}

BOOST_AUTO_TEST_CASE(a_dump_holds_every_part_in_order) {
  const Folder folder;
  const Ran ran = run_large_ramps(folder, "right", {"--dump", "dump"});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  const auto dump = folder / "dump" / ran.only_case()["dump"].get<std::string>();
  std::vector<double> ramp(large);
  std::iota(ramp.begin(), ramp.end(), 0);
  BOOST_CHECK(npy_elements<double>(contents_of(dump / "expected.real.npy")) == ramp);
  BOOST_CHECK(contents_of(dump / "expected.whole.npy") == contents_of(dump / "out.whole.npy"));
}

BOOST_AUTO_TEST_CASE(a_reference_that_would_not_fit_is_refused_with_its_size) {
  BOOST_TEST(contains(run_ramps({}, "right", "n: 0, working: 2^44").only_case()["reason"],
                      "too large: it needs 17592186044416 bytes"));
}

BOOST_AUTO_TEST_CASE(host_scratch_that_would_not_fit_is_refused_with_its_size) {
  BOOST_TEST(contains(run_ramps({}, "greedy", "n: 1").only_case()["reason"],
                      "too large: it needs 175921"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
