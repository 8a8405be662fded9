#include <random>
#include <sstream>

#include "harness/common/element_type.hpp"
#include "tests/arrays/array_files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(formats)

using Shorts = std::vector<std::int16_t>;

const Shorts rows{1, 2, 3, 4, 5, 6};
const Shorts others{7, 8, 9, 10, 11, 12};
const std::string rows_npy = npy_file("<i2", "(2, 3)", raw_bytes(rows));
const std::string others_npy = npy_file("<i2", "(2, 3)", raw_bytes(others));

Shorts read_two_by_three(const std::string& bytes, const std::string& member = "") {
  return read_as<std::int16_t>({GH_I16, {2, 3}}, bytes, member);
}

std::string one_tensor(const std::string& dtype, const std::string& shape,
                       const std::string& offsets, const std::string& data = raw_bytes(rows)) {
  return safetensors_file(R"({"w": {"dtype": )" + dtype + R"(, "shape": )" + shape +
                              R"(, "data_offsets": )" + offsets + "}}",
                          data);
}

void expect_refusals(const std::vector<std::pair<std::string, std::string>>& causes) {
  for (const auto& it : causes)
    BOOST_TEST(contains(refusal([&] { read_two_by_three(it.first); }), it.second));
}

BOOST_AUTO_TEST_CASE(every_npy_version_byte_order_and_axis_order_reads_alike) {
  for (const char version : {'\1', '\2', '\3'}) {
    BOOST_TEST(read_two_by_three(npy_file("<i2", "(2, 3)", raw_bytes(rows), false, version)) ==
               rows);
  }
  BOOST_TEST(read_two_by_three(npy_file("<i2", "(2L, 3L)", raw_bytes(rows))) == rows);
  const Shorts swapped{0x100, 0x200, 0x300, 0x400, 0x500, 0x600};
  BOOST_TEST(read_two_by_three(npy_file(">i2", "(2, 3)", raw_bytes(swapped))) == rows);
  const Shorts columns{1, 4, 2, 5, 3, 6};
  BOOST_TEST(read_two_by_three(npy_file("<i2", "(2, 3)", raw_bytes(columns), true)) == rows);
}

BOOST_AUTO_TEST_CASE(a_flat_buffer_takes_any_shape_in_c_order) {
  const std::string columns = npy_file("<i2", "(2, 3)", raw_bytes(Shorts{1, 4, 2, 5, 3, 6}), true);
  BOOST_TEST(read_as<std::int16_t>({GH_I16, {6}}, rows_npy) == rows);
  BOOST_TEST(read_as<int>({GH_I32, {6}}, columns) == (std::vector{1, 2, 3, 4, 5, 6}));
  BOOST_TEST(contains(refusal([] { read_as<std::int16_t>({GH_I16, {7}}, rows_npy); }),
                      "has shape (2, 3), but the parameters give the buffer shape (7,)"));
}

BOOST_AUTO_TEST_CASE(npz_members_are_stored_or_deflated_with_or_without_zip64) {
  for (const bool zip64 : {false, true}) {
    for (const std::uint16_t method : std::vector<std::uint16_t>{0, 8}) {
      const std::string file =
          zip_file({{"p.npy", others_npy}, {"q/r:0.npy", rows_npy}}, {method, zip64});
      BOOST_TEST(read_two_by_three(file, ":p") == others);
      BOOST_TEST(read_two_by_three(file, ":q/r:0") == rows);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_tensor_is_read_from_its_own_offset) {
  const std::string file = safetensors_file(
      R"({"__metadata__": {"format": "pt"},
          "a.bias": {"dtype": "I16", "shape": [2, 3], "data_offsets": [12, 24]},
          "b": {"dtype": "I16", "shape": [2, 3], "data_offsets": [0, 12]},
          "c": {"dtype": "F8_E8M0", "shape": [1], "data_offsets": [24, 25]}}  )",
      raw_bytes(rows) + raw_bytes(others) + "c");
  BOOST_TEST(read_two_by_three(file, ":a.bias") == others);
  BOOST_TEST(read_two_by_three(file, ":b") == rows);
  BOOST_TEST(
      contains(refusal([&] { read_two_by_three(file, ":c"); }), R"(a:c: holds dtype "F8_E8M0")"));
}

BOOST_AUTO_TEST_CASE(the_only_member_or_the_one_named_like_the_buffer_needs_no_name) {
  BOOST_TEST(read_two_by_three(zip_file({{"notes.txt", "hi"}, {"arr_0.npy", rows_npy}})) == rows);
  BOOST_TEST(read_two_by_three(zip_file({{"x.npy", rows_npy}, {"y.npy", others_npy}})) == rows);
  const std::string two = zip_file({{"p.npy", rows_npy}, {"q.npy", others_npy}});
  BOOST_TEST(contains(refusal([&] { read_two_by_three(two); }),
                      R"(a: holds the arrays "p", "q". Name one, as in a:p.)"));
  BOOST_TEST(contains(refusal([&] { read_two_by_three(two, ":r"); }),
                      R"(a: has no array "r". It holds "p", "q".)"));
  BOOST_TEST(contains(refusal([&] { read_two_by_three(rows_npy, ":r"); }), "a: holds one array"));
}

BOOST_AUTO_TEST_CASE(an_unfit_npy_file_is_refused_with_its_name_and_the_cause) {
  const std::string data(12, '\0');
  expect_refusals(
      {{npy_file("<U1", "(3,)", data), R"(a: holds dtype "<U1", which no buffer takes)"},
       {npy_file("<i2", "(6,)", data), "a: has shape (6,), but the parameters give"},
       {npy_file("<i2", "(2, 3)", data.substr(1)), "a: is cut short"},
       {npy_file("<i2", "(2, 3)", data + "x"), "a: is too long"},
       {npy_file("<i2", "(1000000000000,)", data), "a: is cut short"},
       {npy_file("<i2", "(4294967296, 4294967296)", ""), "a: has a damaged shape"},
       {rows_npy.substr(0, 20), "a: is cut short in its header"},
       {npy_file("<i2", "(2, 3)", data, false, 4), "a: has unknown .npy version 4"},
       {lfs_pointer, "a: this is a Git LFS pointer"},
       {"1,2,3\n4,5,6\n", "a: is not a .npy, .npz or .safetensors file"},
       {"", "a: is not a .npy, .npz or .safetensors file"}});
}

BOOST_AUTO_TEST_CASE(a_damaged_npz_file_is_refused_with_its_name_and_the_cause) {
  const auto holding = [](const std::string& npy, const ZipOptions& options = {}) {
    return zip_file({{"w.npy", npy}}, options);
  };
  std::string flipped = holding(rows_npy);
  flipped[flipped.find(raw_bytes(rows))] = 9;
  const std::string short_npy = rows_npy.substr(0, rows_npy.size() - 2);
  expect_refusals({{flipped, "a:w: is damaged (CRC error)"},
                   {holding(rows_npy).substr(0, 120), "a: is cut short or damaged"},
                   {holding(short_npy), "a:w: is cut short"},
                   {holding(short_npy, {.method = 8, .extra_claim = 2}), "a:w: is damaged"},
                   {holding(rows_npy, {.method = 8, .zip64 = true, .extra_claim = 1ULL << 40}),
                    "a:w: is damaged: the file has no room"},
                   {holding(rows_npy, {.flags = 1}), "a:w: is encrypted"},
                   {holding(rows_npy, {.method = 14}), "a:w: is neither stored nor deflated"},
                   {holding("not an array"), "a:w: is not a .npy file"},
                   {zip_file({{"data.pkl", "x"}}), "a: holds no array"}});
}

BOOST_AUTO_TEST_CASE(a_damaged_safetensors_file_is_refused_with_its_name_and_the_cause) {
  const std::string i16 = R"("I16")";
  expect_refusals({{packed(1ULL << 40) + "{}", "a: is cut short in its header"},
                   {safetensors_file(R"({"w": )", ""), "a: has a damaged header"},
                   {safetensors_file("{" + std::string(300'000, '['), ""), "or too many arrays"},
                   {safetensors_file("{" + std::string(600'000, ','), ""), "or too many arrays"},
                   {safetensors_file("{}", ""), "a: holds no array"},
                   {safetensors_file(R"({"w": 1})", ""), R"(a: has a damaged "data_offsets")"},
                   {one_tensor(i16, "[2, 3]", "[12, 0]"), R"(a: has a damaged "data_offsets")"},
                   {one_tensor(i16, "[2, 3]", "[0, 12]", "abc"), "a: is cut short: it has 3 bytes"},
                   {one_tensor(i16, "[2, -3]", "[0, 12]"), R"(a:w: has a damaged "shape")"},
                   {one_tensor(i16, "[2, 3000000000]", "[0, 12]"), "a:w: is cut short"},
                   {one_tensor("16", "[2, 3]", "[0, 12]"), R"(a:w: has a damaged "dtype")"}});
}

BOOST_AUTO_TEST_CASE(any_array_reads_back_whole_and_no_cut_of_it_does) {
  using namespace gpuharness;
  const Folder folder;
  std::mt19937_64 random{1};
  for (int round = 0; round < 100; ++round) {
    ArrayLayout layout{static_cast<gh_type>(round % element_types.size()), {}};
    std::size_t bytes = element_types.at(layout.type).bytes;
    for (int axis = 0; axis <= round % 4; ++axis)
      bytes *= layout.shape.emplace_back(1 + random() % 5);
    std::string data(bytes, '\0');
    for (char& byte : data) byte = static_cast<char>(random() % (layout.type == GH_BOOL ? 2 : 256));
    std::ostringstream header;
    write_npy_header(header, layout);
    std::string file = header.str() + data;
    if (round % 3 == 0) file = zip_file({{"x.npy", file}}, {.method = 8});

    std::string read(bytes, '\0');
    read_array(open_array(folder.write("a", file), "x"), layout,
               std::as_writable_bytes(std::span{read}));
    BOOST_TEST((read == data));
    const auto cut = folder.write("a", file.substr(0, random() % file.size()));
    BOOST_CHECK_THROW(verify_array(open_array(cut, "x"), layout), BadInput);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
