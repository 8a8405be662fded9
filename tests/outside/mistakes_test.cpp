// What the compiler says of a mistake in using the SDK.
#include <sstream>

#include "tests/support/program.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(mistakes)

// The compiler's lines that say "error", in order.
std::vector<std::string> errors_in(const std::string& code, const char* standard) {
  const Folder folder;
  folder.write("mine.cpp", "#include \"gpuharness/plugin.hpp\"\n" + code);
  std::istringstream lines{
      finish(folder, start(folder, {"env", "LC_ALL=C", "g++", standard, "-fsyntax-only", "-I",
                                    product_root() / "include", "mine.cpp"}))
          .err};
  std::vector<std::string> errors;
  for (std::string line; std::getline(lines, line);) {
    if (line.find("error: ") != std::string::npos) errors.push_back(line);
  }
  return errors;
}

BOOST_AUTO_TEST_CASE(each_mistake_gives_one_error_that_names_the_cure) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"plugin.operation<Bare>(name, [](const Bare&, gh::Reference&) {});",
       "needs a constructor that takes gh::Problem&"},
      {"plugin.operation<Op>(name, [](Op&, gh::Reference&) {});", "a reference takes (const Op&"},
      {"op.inputs([](gh::Inputs&) {});", "a generator takes"},
      {"op.review([](const Op&) {});", "a review takes"},
      {"op.host(name, [](gh::Launch&) {});", "a variant takes (const Op&, gh::Launch&)"},
      {"op.host(name, [](const Op&, gh::Setup&) {});", "returns a copyable function"},
      {"plugin.extend(name).host(name, [](gh::Launch&) {});", "operation takes (gh::Setup&)"},
      {"p.input<Bare>(name, 1);", "a buffer holds integers, float, double"},
      {"ref[gh::Output<float>{}];", "cannot read an output"},
      {"ref.expect(gh::Input<float>{}, 0, 1, 0);", "this buffer is an input"},
      {"ref.expect(gh::Output<int>{}, 0, 1, 0);", "integers are exact: use expect_bits"}};
  std::string code =
      "struct Bare {}; struct Op { Op(gh::Problem&); };\n"
      "void use(gh::Plugin& plugin, gh::Operation<Op> op, gh::Problem& p, gh::Reference& ref,\n"
      "         const char* name) {\n";
  for (const auto& mistake : mistakes) code += mistake.first + "\n";
  std::string all;
  const std::vector<std::string> errors = errors_in(code + "}", "-std=c++20");
  for (const std::string& error : errors) all += error + "\n";
  BOOST_TEST(errors.size() == mistakes.size(), all);
  for (const auto& mistake : mistakes) BOOST_TEST(contains(all, mistake.second));
}

BOOST_AUTO_TEST_CASE(an_older_standard_is_the_first_error) {
  BOOST_TEST(contains(errors_in("", "-std=c++17").at(0), "compile with -std=c++20"));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
