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

// The input is a file, so that the same id can be made to give other outputs.
BOOST_AUTO_TEST_CASE(a_new_dump_replaces_only_that_of_its_own_seed_and_spares_the_users_files) {
  const Folder folder;
  const auto dump_of = [&](float x, const char* seed) {
    folder.write("x.npy", npy_file("<f4", "(1,)", raw_bytes<float>({x})));
    const Ran ran = run_config(
        folder, triple_config("params: {n: 1}, inputs: {x: x.npy}, variants: host_right"),
        {"--dump", "dump", "--check-only", "--seed", seed});
    return "dump/" + ran.only_case()["dump"].get<std::string>();
  };
  const auto output_in = [&](const std::string& dump) {
    return npy_elements<float>(contents_of(folder / dump / "out.y.npy")).at(0);
  };
  const std::string first = dump_of(1, "1");
  folder.write(first + "/notes.txt", "mine");
  BOOST_TEST(output_in(dump_of(2, "2")) == 6);
  BOOST_TEST(output_in(first) == 3);
  BOOST_TEST(dump_of(4, "1") == first);
  BOOST_TEST(output_in(first) == 12);
  BOOST_TEST(contents_of(folder / first / "notes.txt") == "mine");
  BOOST_TEST(!exists(folder / (first + ".partial")));
}

BOOST_AUTO_TEST_CASE(a_rerun_that_does_not_finish_leaves_the_earlier_dump_whole) {
  const Folder folder;
  const std::string config = triple_config("variants: host_aborts");
  const Arguments options{"--dump", "dump", "--check-only"};
  const std::filesystem::path partial =
      run_config(folder, config, options).only_case()["dump"].get<std::string>();
  BOOST_TEST(partial.extension() == ".partial");
  BOOST_TEST(exists(folder / "dump" / partial / "in.x.npy"));

  const std::string whole = "dump" / partial.parent_path() / partial.stem();
  for (const char* name : {"/in.x.npy", "/out.y.npy"}) folder.write(whole + name, "earlier");
  BOOST_TEST(exits_with(run_config(folder, config, options), 1));
  for (const char* name : {"in.x.npy", "out.y.npy"})
    BOOST_TEST(contents_of(folder / whole / name) == "earlier");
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
