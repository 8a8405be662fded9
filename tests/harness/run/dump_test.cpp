#include "tests/support/faults.hpp"
#include "tests/support/needs.hpp"
#include "tests/support/npy_file.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(inputs_and_dumps)

std::string dumped(const Folder& folder, const nlohmann::json& result, const std::string& name) {
  return contents_of(folder / "dump" / result["dump"].get<std::string>() / name);
}

TEST_ON_EACH_DEVICE(a_users_array_goes_in_and_the_dump_holds_all_three_arrays) {
  const Folder folder;
  const std::vector<float> x{1, -2, 0.5};
  folder.write("my x.npy", npy_file("<f4", "(3,)", raw_bytes(x)));
  const Ran ran = run_config(
      folder,
      triple_config("params: {n: 3}, inputs: {x: my x.npy}, variants: " + device + "_right"),
      {"--dump", "dump", "--check-only"});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  const auto& result = ran.only_case();
  BOOST_TEST(npy_elements<float>(dumped(folder, result, "in.x.npy")) == x);
  BOOST_TEST(npy_elements<float>(dumped(folder, result, "out.y.npy")) ==
             (std::vector<float>{3, -6, 1.5}));
  BOOST_TEST(npy_elements<double>(dumped(folder, result, "expected.y.npy")) ==
             (std::vector<double>{3, -6, 1.5}));
}

BOOST_AUTO_TEST_CASE(a_failed_case_dumps_its_wrong_output) {
  const Folder folder;
  const Ran ran =
      run_config(folder, triple_config("variants: host_wrong_when_timed"), {"--dump", "dump"});
  BOOST_TEST(npy_elements<float>(dumped(folder, ran.only_case(), "out.y.npy")).at(7) == 4);
}

BOOST_AUTO_TEST_CASE(inputs_depend_on_the_seed_and_not_on_threads_or_other_cases) {
  const auto input_with = [](const std::string& threads, const char* seed, const std::string& n) {
    const Folder folder;
    folder.write("test.yaml", triple_config("variants: host_right, params: {n: " + n + "}"));
    const Ran ran = finish(
        folder, start(folder, {"env", "OMP_NUM_THREADS=" + threads, program_path(), "run",
                               "test.yaml", "--seed", seed, "--dump", "dump", "--check-only"}));
    return dumped(folder, ran.only_case("n=5000"), "in.x.npy");
  };
  const std::string first = input_with("1", "5", "5000");
  BOOST_CHECK(first == input_with("3", "5", "[77, 5000]"));
  BOOST_CHECK(first != input_with("1", "6", "5000"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
