#include "harness/common/files.hpp"

#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(files)

BOOST_AUTO_TEST_CASE(a_failed_write_leaves_the_earlier_file_and_nothing_else) {
  const test::Folder folder;
  const auto file = folder.write("results.json", "earlier");
  const std::string message = test::refusal([&] {
    write_file(file, [](std::ostream& out) { (out << "half").setstate(std::ios::badbit); });
  });
  BOOST_TEST(test::contains(message, "results.json: cannot be written"));
  BOOST_TEST(test::contents_of(file) == "earlier");
  BOOST_TEST(std::distance(std::filesystem::directory_iterator{folder.path()}, {}) == 1);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
