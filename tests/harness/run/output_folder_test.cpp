#include <set>

#include "tests/support/faults.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(output_folders)

struct OneCase {
  OneCase() {
    folder.write("t.yaml", triple_config("variants: host_right, timing: false"));
    folder.write("knobbed.yaml",
                 "plugins: ['" + test_plugin("faults") +
                     "']\ndevice: host\nbenchmarks: [{op: faults/knobbed, timing: {budget_s: 0}}]");
  }

  Ran run(const Arguments& arguments) const { return run_program(folder, arguments); }

  Folder folder;
};

BOOST_FIXTURE_TEST_CASE(each_run_has_a_folder_and_latest_leads_to_the_newest, OneCase) {
  run({"run", "t.yaml", "--seed", "1", "--out", "old"});
  create_directory(folder / "reports");
  rename(folder / "old", folder / "reports/latest");  // as an earlier release left it
  run({"run", "t.yaml", "--seed", "2"});
  const Ran last = run({"run", "t.yaml", "--seed", "3", "--out", "./reports/latest/"});
  BOOST_TEST(last.results["environment"]["seed"] == 3);
  BOOST_TEST(read_symlink(folder / "reports/latest").is_relative());

  std::multiset<int> seeds;
  for (const auto& entry : std::filesystem::directory_iterator{folder / "reports"}) {
    if (entry.is_symlink()) continue;
    const auto results = nlohmann::json::parse(contents_of(entry.path() / "results.json"));
    seeds.insert(results["environment"]["seed"].get<int>());
  }
  BOOST_TEST(seeds == (std::multiset<int>{1, 2, 3}));
}

BOOST_FIXTURE_TEST_CASE(no_command_overwrites_a_file_that_is_not_its_own, OneCase) {
  run({"run", "t.yaml", "--shard", "1/1", "--out", "one"});
  permissions(folder.write("bin/nsys", "#!/bin/sh\n"), std::filesystem::perms::owner_all);
  const std::vector<std::pair<Arguments, std::string>> commands{
      {{"run", "t.yaml"}, "results.csv"},
      {{"run", "t.yaml"}, "journal.jsonl"},
      {{"audit", "t.yaml"}, "audit.json"},
      {{"compare", "one", "one"}, "results.json"},
      {{"report", "one"}, "report.html"},
      {{"report", "one"}, "benchmark.json"},
      {{"merge", "one"}, "summary.md"},
      {{"tune", "knobbed.yaml"}, "tuned.yaml"},
      {{"profile", "t.yaml", "--device", "host", "--tool", "nsys"}, "junit.xml"}};
  for (auto [command, name] : commands) {
    const auto file = folder.write("mine/" + name, "the user's");
    command.insert(command.end(), {"--out", "mine"});
    const Ran ran = run_with_variables(folder, {"PATH=bin"}, command);
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, "mine/" + name + ": gpuharness did not write this file"));
    BOOST_TEST(contents_of(file) == "the user's");
    remove(file);
    BOOST_TEST(is_empty(folder / "mine"));
  }
}

BOOST_FIXTURE_TEST_CASE(every_command_replaces_its_own_earlier_files, OneCase) {
  for (const Arguments& command :
       {Arguments{"run", "t.yaml", "--out", "o"}, Arguments{"audit", "t.yaml", "--out", "o"},
        Arguments{"tune", "knobbed.yaml", "--out", "o"}}) {
    run(command);
    BOOST_TEST(exits_with(run(command), 0));
  }
  BOOST_TEST(exits_with(run({"report", "o"}), 0));
  BOOST_TEST(!exists(folder / "o/results.previous.json"));
}

BOOST_FIXTURE_TEST_CASE(no_command_overwrites_its_input, OneCase) {
  run({"run", "t.yaml", "--out", "old"});
  run({"run", "t.yaml", "--out", "new"});
  run({"tune", "knobbed.yaml", "--out", "tuned"});
  folder.write("both.yaml", "include: [tuned/tuned.yaml, knobbed.yaml]");
  create_directory_symlink(folder / "old", folder / "alias");
  const std::vector<std::pair<Arguments, std::string>> commands{
      {{"compare", "old", "new", "--out", "alias"}, "old/results.json"},
      {{"compare", "old", "new", "--out", "new"}, "new/results.json"},
      {{"tune", "both.yaml", "--out", "tuned"}, "tuned/tuned.yaml"}};
  for (const auto& [command, input] : commands) {
    const std::string before = contents_of(folder / input);
    const Ran ran = run(command);
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, "this command reads it, and would overwrite it"));
    BOOST_TEST(contents_of(folder / input) == before);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
