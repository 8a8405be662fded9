#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(loader)

BOOST_AUTO_TEST_CASE(an_unusable_plugin_exits_2_with_its_file_and_the_cause) {
  const Folder folder;
  folder.write("text.so", std::string(100, 'x'));
  folder.write("empty/notes.txt", "");
  folder.write("twin.so", contents_of(product_root() / "lib/gpuharness/plugins/libtimer.so"));
  const std::vector<std::pair<std::string, std::string>> causes{
      {"gone.so", "gone.so: there is no such plugin"},
      {"text.so", "text.so: cannot be loaded"},
      {"empty", "empty: this folder holds no plugin"},
      {"twin.so", R"(twin.so: the plugin name "timer" is taken by)"},
      {test_plugin("no_entry_point"), "is not a plugin: it does not export gpuharness_plugin"},
      {test_plugin("future_abi"), "was built for plugin ABI version 999"}};
  for (const auto& [path, message] : causes) {
    const Ran ran = run_program(folder, {"list", "--plugin", path});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, message));
  }
}

BOOST_AUTO_TEST_CASE(a_plugin_that_goes_wrong_while_loading_exits_2_and_is_named) {
  const Folder folder;
  const std::vector<std::pair<std::string, std::string>> causes{
      {"crash", "libbad_loading.so: the plugin crashed while it was loaded"},
      {"exit", "libbad_loading.so: the plugin called exit while it was loaded"},
      {"throw", "libbad_loading.so: no licence file"},
      {"twice", "libbad_loading.so: registers the operation bad/twin twice"}};
  for (const auto& [fault, message] : causes) {
    const Ran ran = finish(folder, start(folder, {"env", "LOADING_FAULT=" + fault, program_path(),
                                                  "list", "--plugin", test_plugin("bad_loading")}));
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, message));
  }
}

// Each spoils one name in a copy of a built-in plugin.
BOOST_AUTO_TEST_CASE(a_missing_library_or_symbol_is_named) {
  const Folder folder;
  const auto load_with = [&](const std::string& name, const std::string& missing) {
    std::string bytes = contents_of(product_root() / "lib/gpuharness/plugins/libtimer.so");
    folder.write("spoiled.so", bytes.replace(bytes.find(name), name.size(), missing));
    return run_program(folder, {"list", "--plugin", "spoiled.so"});
  };
  const Ran library = load_with("libstdc++.so", "libgone++.so");
  BOOST_TEST(exits_with(library, 2));
  BOOST_TEST(contains(library.err, "spoiled.so: cannot be loaded: libgone++.so"));
  const Ran symbol = load_with("__cxa_begin_catch", "__cxa_begin_match");
  BOOST_TEST(exits_with(symbol, 2));
  BOOST_TEST(contains(symbol.err, "undefined symbol: __cxa_begin_match"));
}

BOOST_AUTO_TEST_CASE(a_crash_while_a_problem_is_declared_exits_2_with_the_configs_line) {
  const Ran ran =
      run_config("benchmarks: [{op: faults/crashes_when_declared, params: {crash: true}}]",
                 {"--plugin", test_plugin("faults")});
  BOOST_TEST(exits_with(ran, 2));
  BOOST_TEST(
      contains(ran.err, "test.yaml:1:19: faults/crashes_when_declared crashed while it declared"));
}

BOOST_AUTO_TEST_CASE(a_plugin_named_twice_is_loaded_once_and_its_hash_recorded) {
  const Folder folder;
  const std::string plugin = test_plugin("faults");
  const Ran ran = run_config(folder, "benchmarks: [{op: faults/increment, timing: false}]",
                             {"--plugin", plugin, "--plugin", plugin, "--device", "host"});
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  const auto& record = ran.results["environment"]["plugins"].back();
  BOOST_TEST(record["sha256"] ==
             finish(folder, start(folder, {"sha256sum", plugin})).out.substr(0, 64));
  BOOST_TEST(contains(record["compiler_flags"], "-std=c++20"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
