// A new user's path, in an empty folder.
#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(new_plugin)

// $0 is the root of this copy, whose program comes first on the PATH.
Ran shell(const Folder& folder, const std::string& script) {
  return finish(folder,
                start(folder, {"sh", "-c", R"(PATH="$0/bin:$PATH"; )" + script, product_root()}));
}

BOOST_AUTO_TEST_CASE(the_commands_that_it_prints_pass_as_they_stand) {
  const Folder folder;
  const std::string commands =
      "cmake -S my-test -B my-test/build && cmake --build my-test/build && "
      "gpuharness run my-test/my-test.yaml";
  BOOST_TEST(contains(run_program(folder, {"new", "my-test"}).out, commands));
  const Ran ran = shell(folder, commands);
  BOOST_TEST_REQUIRE(exits_with(ran, 0));
  BOOST_TEST(ran.results["summary"]["passed"] >= 4);
  BOOST_TEST(contains(ran.results["environment"]["plugins"].back()["compiler_flags"],
                      "-O3 -fno-tree-slp-vectorize"));
}

BOOST_AUTO_TEST_CASE(one_compiler_line_builds_it_and_a_wrong_kernel_then_fails) {
  const Folder folder;
  const Ran ran = shell(folder, R"(
      gpuharness new mine && mkdir mine/build &&
      sed -i 's/return a \* x + b \* y/return a * x + b * y * 1.00001F/' mine/mine.cu &&
      g++ -std=c++20 -shared -fPIC -fvisibility=hidden -I "$0/include" -x c++ mine/mine.cu \
          -o mine/build/libmine.so &&
      gpuharness run mine/mine.yaml --device host)");
  BOOST_TEST(exits_with(ran, 1));
  BOOST_TEST(ran.only_case("host/n=0")["status"] == "passed");
  BOOST_TEST(contains(ran.only_case("host/n=257")["reason"], "outside the tolerance"));
}

BOOST_AUTO_TEST_CASE(a_bad_name_is_refused_and_nothing_is_written) {
  const Folder folder;
  for (const std::string& name :
       Arguments{"", "a b", "a/b", "..", "a.b", "$(x)", "é", "-x", "scan", std::string(65, 'n')}) {
    const Ran ran = run_program(folder, {"new", "--", name});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, '"' + name + '"'));
  }
  for (const auto& it : std::filesystem::directory_iterator{folder.path()}) {
    BOOST_TEST(!it.is_directory(), it.path());
  }
}

BOOST_AUTO_TEST_CASE(whatever_has_the_name_already_is_left_as_it_is) {
  const Folder folder;
  folder.write("mine/mine.cu", "my work");
  folder.write("notes", "my notes");
  std::filesystem::create_symlink("nowhere", folder / "link");
  for (const std::string name : {"mine", "notes", "link"}) {
    const Ran ran = run_program(folder, {"new", name});
    BOOST_TEST(exits_with(ran, 2));
    BOOST_TEST(contains(ran.err, name + ": this exists already"));
  }
  BOOST_TEST(contents_of(folder / "mine/mine.cu") == "my work");
  BOOST_TEST(contents_of(folder / "notes") == "my notes");
  BOOST_TEST(!exists(folder / "mine/mine.yaml"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
