#include "harness/common/text.hpp"

#include "tests/support/program.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(texts)

BOOST_AUTO_TEST_CASE(a_shell_reads_a_quoted_word_back_unchanged) {
  const test::Folder folder;
  for (const std::string word : {"plain", "", "two words", "it's", "$HOME `id` *", "é\n\"\\"}) {
    const auto shell = test::start(folder, {"sh", "-c", "printf %s " + shell_word(word)});
    BOOST_TEST(test::finish(folder, shell).out == word);
  }
}

BOOST_AUTO_TEST_CASE(a_star_crosses_slashes_and_a_literal_matches_only_itself) {
  BOOST_TEST(glob_matches("scan/*n=5", "scan/reduce/cub/n=5"));
  BOOST_TEST(glob_matches(glob_literal(R"(a[1]*?\)"), R"(a[1]*?\)"));
  BOOST_TEST(!glob_matches(glob_literal("a[1]*"), "a1b"));
}

BOOST_AUTO_TEST_CASE(control_characters_are_spelled_out) {
  BOOST_TEST(printable("é\x1b[2J\n") == R"(é\x1b[2J\x0a)");
}

BOOST_AUTO_TEST_CASE(quantities_have_three_digits_and_a_unit) {
  BOOST_TEST(format_seconds(12.94e-6) == "12.9 µs");
  BOOST_TEST(format_seconds(999.7e-6) == "1.00 ms");
  BOOST_TEST(format_rate(3.01e12, "B/s") == "3.01 TB/s");
  BOOST_TEST(format_bytes(512.0 * 1024 * 1024) == "512 MiB");
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
