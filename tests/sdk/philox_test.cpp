// The expected words are the known answers that the authors of Philox publish with Random123.
#include "gpuharness/philox.hpp"

#include <boost/test/unit_test.hpp>

namespace test {
BOOST_AUTO_TEST_SUITE(philox)

BOOST_AUTO_TEST_CASE(words_of_32_bits_are_the_published_ones) {
  using Words = std::array<std::uint32_t, 4>;
  constexpr std::uint32_t ones = 0xffffffff;
  BOOST_CHECK(gh::philox(Words{}, {}) == (Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  BOOST_CHECK(gh::philox(Words{ones, ones, ones, ones}, {ones, ones}) ==
              (Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  BOOST_CHECK(
      gh::philox(Words{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}) ==
      (Words{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

BOOST_AUTO_TEST_CASE(words_of_64_bits_are_the_published_ones) {
  using Words = std::array<std::uint64_t, 4>;
  constexpr std::uint64_t ones = 0xffffffffffffffff;
  BOOST_CHECK(gh::philox(Words{}, {}) == (Words{0x16554d9eca36314c, 0xdb20fe9d672d0fdc,
                                                0xd7e772cee186176b, 0x7e68b68aec7ba23b}));
  BOOST_CHECK(
      gh::philox(Words{ones, ones, ones, ones}, {ones, ones}) ==
      (Words{0x87b092c3013fe90b, 0x438c3c67be8d0224, 0x9cc7d7c69cd777b6, 0xa09caebf594f0ba0}));
  BOOST_CHECK(
      gh::philox(
          Words{0x243f6a8885a308d3, 0x13198a2e03707344, 0xa4093822299f31d0, 0x082efa98ec4e6c89},
          {0x452821e638d01377, 0xbe5466cf34e90c6c}) ==
      (Words{0xa528f45403e61d95, 0x38c72dbd566e9788, 0xa5a1610e72fd18b5, 0x57bd43b5e52b7fe6}));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
