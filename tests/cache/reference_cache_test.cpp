#include "tests/cache/slow_runs.hpp"
#include "tests/support/npy_file.hpp"

namespace test {

struct CachedRuns : SlowRuns {
  // How often the reference ran, in a run that passed.
  [[nodiscard]] std::size_t calls(const std::string& entries = "", const Arguments& options = {},
                                  const Arguments& variables = {}) const {
    const Ran ran = run(entries, options, variables);
    BOOST_TEST_REQUIRE(exits_with(ran, 0));
    return count(ran, "the reference runs");
  }

  [[nodiscard]] std::vector<std::filesystem::path> entries() const {
    std::error_code absent;
    return {std::filesystem::directory_iterator{folder / ".cache/gpuharness/references", absent},
            {}};
  }
};

BOOST_FIXTURE_TEST_SUITE(reference_cache, CachedRuns)

BOOST_AUTO_TEST_CASE(a_second_run_gives_the_same_record_without_the_reference) {
  const std::string sets = "variants: [plain], input_sets: [negative]";
  auto first = run(sets).only_case();
  const Ran second = run(sets);
  BOOST_TEST(count(second, "the reference runs") == 0);
  BOOST_TEST(first["cached"].empty());
  first["cached"] = {"declared", "negative"};
  BOOST_TEST(first["status"] == "passed");
  BOOST_TEST(second.only_case() == first);
  BOOST_TEST(calls(sets, {"--no-cache"}) == 2);
}

BOOST_AUTO_TEST_CASE(another_seed_parameter_or_arithmetic_runs_the_reference) {
  BOOST_TEST(calls() == 1);
  BOOST_TEST(calls("", {"--seed", "2"}) == 1);
  BOOST_TEST(calls("params: {stalls: true}") == 1);
  BOOST_TEST(calls("variants: [fast_math], input_sets: []") == 1);
  BOOST_TEST(calls("variants: [plain, fast_math], input_sets: []") == 0);
}

BOOST_AUTO_TEST_CASE(outputs_with_the_same_bits_are_reviewed_once) {
  const std::string three =
      "variants: [plain, twin, other_choice], input_sets: [], params: {review_ms: 30}";
  const Ran first = run(three, {"--no-cache"});
  BOOST_TEST(count(first, "the review runs") == 2);
  for (const char* key : {"accuracy", "metrics", "status"})
    BOOST_TEST(first.only_case("twin")[key] == first.only_case("plain")[key]);

  BOOST_TEST(count(run(three), "the review runs") == 2);
  const Ran again = run(three);
  BOOST_TEST(count(again, "the review runs") == 0);
  BOOST_TEST(again.only_case("plain")["metrics"]["listed"] == 7);
  BOOST_TEST(again.only_case("other_choice")["metrics"]["listed"] == 3);
  BOOST_TEST(again.only_case("plain")["cached"].back() == "review");
}

BOOST_AUTO_TEST_CASE(a_changed_kernel_is_judged_by_the_cached_reference) {
  BOOST_TEST(calls() == 1);
  install("cached_wrong");
  const Ran ran = run();
  BOOST_TEST(ran.only_case()["cached"] == nlohmann::json{"declared"});
  BOOST_TEST(ran.only_case()["status"] == "failed");
}

BOOST_AUTO_TEST_CASE(a_change_to_a_users_plugin_or_to_a_library_that_it_needs_is_a_miss) {
  install("cached_whole");
  BOOST_TEST(calls() == 1);
  for (const char* name : {"libcached.so", "libcached_scale.so"}) {
    BOOST_TEST(calls() == 0);
    const auto time = last_write_time(folder / name);
    std::string bytes = contents_of(folder / name);
    bytes.at(bytes.rfind(".comment") + 1) = 'C';  // a section's name, which the loader ignores
    folder.write(name, bytes);
    last_write_time(folder / name, time);
    BOOST_TEST(calls() == 1);
  }
}

BOOST_AUTO_TEST_CASE(other_contents_of_an_array_or_of_a_named_folder_are_a_miss) {
  const std::string files = "inputs: {x: x.npy}, params: {n: 2, table: tables}";
  folder.write("x.npy", npy_file("<f4", "(2,)", raw_bytes<float>({1, 2})));
  folder.write("tables/deep/a.txt", "1");
  BOOST_TEST(calls(files) == 1);
  folder.write("tables/deep/a.txt", "1");
  BOOST_TEST(calls(files) == 0);
  folder.write("tables/deep/a.txt", "2");
  BOOST_TEST(calls(files) == 1);
  folder.write("x.npy", npy_file("<f4", "(2,)", raw_bytes<float>({3, 2})));
  BOOST_TEST(calls(files) == 1);
}

BOOST_AUTO_TEST_CASE(a_damaged_entry_is_replaced) {
  BOOST_TEST(calls() == 1);
  resize_file(entries().at(0), file_size(entries().at(0)) - 1);
  BOOST_TEST(calls() == 1);
  BOOST_TEST(calls() == 0);
}

// The results take 0.6 MiB.
BOOST_AUTO_TEST_CASE(the_limit_removes_the_entry_that_was_used_longest_ago) {
  const auto calls_on = [&](const char* seed) {
    return calls("params: {n: 30000}", {"--seed", seed}, {"GPUHARNESS_CACHE_MIB=2"});
  };
  for (const char* seed : {"1", "2", "1", "3", "4"}) std::ignore = calls_on(seed);
  std::uintmax_t bytes = 0;
  for (const auto& entry : entries()) bytes += file_size(entry);
  BOOST_TEST(bytes <= 2U << 20);
  BOOST_TEST(calls_on("4") == 0);
  BOOST_TEST(calls_on("2") == 1);
  BOOST_TEST(exits_with(run("", {}, {"GPUHARNESS_CACHE_MIB=lots"}), 2));
}

BOOST_AUTO_TEST_CASE(a_folder_that_cannot_be_made_costs_only_time) {
  folder.write(".cache", "a file");
  BOOST_TEST(calls() == 1);
  BOOST_TEST(calls() == 1);
}

BOOST_AUTO_TEST_CASE(concurrent_runs_leave_one_whole_entry) {
  BOOST_TEST(calls("params: {n: 30000}", {"--no-cache"}) == 1);
  BOOST_TEST(entries().empty());
  const char* script = R"(for i in 1 2 3 4; do
      "$0" run test.yaml --device host --plugin libcached.so --out out$i || echo failed &
    done; wait)";
  const Ran ran = finish(folder, start(folder, {"sh", "-c", script, program_path()}));
  BOOST_TEST(!contains(ran.out, "failed\n"));
  BOOST_TEST(entries().size() == 1);
  BOOST_TEST(calls("params: {n: 30000}") == 0);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
