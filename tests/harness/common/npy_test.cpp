#include "harness/common/npy.hpp"

#include <random>
#include <sstream>

#include "harness/common/element_type.hpp"
#include "tests/support/npy_file.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace gpuharness {
BOOST_AUTO_TEST_SUITE(npy)

using Shorts = std::vector<std::int16_t>;
using test::npy_file;
using test::raw_bytes;

Shorts read_two_by_three(const std::string& bytes) {
  const test::Folder folder;
  Shorts items(6);
  read_npy(folder.write("a.npy", bytes), {GH_I16, {2, 3}},
           std::as_writable_bytes(std::span{items}));
  return items;
}

BOOST_AUTO_TEST_CASE(every_version_byte_order_and_axis_order_reads_alike) {
  const Shorts rows{1, 2, 3, 4, 5, 6};
  for (const char version : {'\1', '\2', '\3'}) {
    BOOST_TEST(read_two_by_three(npy_file("<i2", "(2, 3)", raw_bytes(rows), false, version)) ==
               rows);
  }
  const Shorts swapped{0x100, 0x200, 0x300, 0x400, 0x500, 0x600};
  BOOST_TEST(read_two_by_three(npy_file(">i2", "(2, 3)", raw_bytes(swapped))) == rows);
  const Shorts columns{1, 4, 2, 5, 3, 6};
  BOOST_TEST(read_two_by_three(npy_file("<i2", "(2, 3)", raw_bytes(columns), true)) == rows);
}

BOOST_AUTO_TEST_CASE(an_unfit_file_is_refused_with_its_name_and_the_cause) {
  const std::string data(12, '\0');
  const std::vector<std::pair<std::string, std::string>> causes{
      {npy_file("<f8", "(2, 3)", data), "a.npy: holds float64, but the buffer holds int16"},
      {npy_file("<i2", "(6,)", data), "a.npy: has shape (6,), but the parameters give"},
      {npy_file("<i2", "(2, 3)", data.substr(1)), "a.npy: is cut short"},
      {npy_file("<i2", "(2, 3)", data + "x"), "a.npy: is too long"},
      {npy_file("<i2", "(2, 3)", data).substr(0, 20), "a.npy: is cut short in its header"},
      {npy_file("<i2", "(2, 3)", data, false, 4), "a.npy: has unknown .npy version 4"},
      {"1,2,3\n4,5,6\n", "a.npy: is no .npy file"},
      {"", "a.npy: is no .npy file"}};
  for (const auto& it : causes) {
    BOOST_TEST(test::contains(test::refusal([&] { read_two_by_three(it.first); }), it.second));
  }
}

BOOST_AUTO_TEST_CASE(a_written_header_is_the_one_that_numpy_writes) {
  std::ostringstream out;
  write_npy_header(out, {GH_F32, {5}});
  std::string wanted{"\x93NUMPY\1\0\x76\0", 10};
  wanted += "{'descr': '<f4', 'fortran_order': False, 'shape': (5,), }";
  wanted.resize(127, ' ');
  BOOST_TEST(out.str() == wanted + '\n');
}

BOOST_AUTO_TEST_CASE(any_array_reads_back_whole_and_no_cut_of_it_does) {
  const test::Folder folder;
  std::mt19937_64 random{1};
  for (int round = 0; round < 100; ++round) {
    ArrayLayout layout{static_cast<gh_type>(round % element_types.size()), {}};
    std::size_t bytes = element_types.at(layout.type).bytes;
    for (int axis = 0; axis <= round % 4; ++axis)
      bytes *= layout.shape.emplace_back(1 + random() % 5);
    std::string data(bytes, '\0');
    for (char& byte : data) byte = static_cast<char>(random());
    std::ostringstream header;
    write_npy_header(header, layout);
    const std::string file = header.str() + data;

    std::string read(bytes, '\0');
    read_npy(folder.write("a.npy", file), layout, std::as_writable_bytes(std::span{read}));
    BOOST_TEST((read == data));
    BOOST_CHECK_THROW(
        verify_npy(folder.write("a.npy", file.substr(0, random() % file.size())), layout),
        BadInput);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace gpuharness
