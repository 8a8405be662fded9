// fp8 and bool elements.
#include "gpuharness/elements.hpp"
#include "tests/arrays/array_files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(narrow_types)

template <class T>
double fp8_value(unsigned bits) {
  return gh::widened(std::bit_cast<T>(static_cast<std::uint8_t>(bits)));
}

BOOST_AUTO_TEST_CASE(fp8_has_its_standard_bits_and_saturates) {
  for (const auto& [value, bits] : std::vector<std::pair<double, unsigned>>{
           {448, 0x7e}, {0x1p-6, 0x08}, {0x1p-9, 0x01}, {-1, 0xb8}, {-0.0, 0x80}}) {
    BOOST_TEST(gh::E4M3{value}.bits == bits);
    BOOST_TEST(fp8_value<gh::E4M3>(bits) == value);
  }
  for (const auto& [value, bits] : std::vector<std::pair<double, unsigned>>{
           {57344, 0x7b}, {0x1p-14, 0x04}, {0x1p-16, 0x01}, {-1, 0xbc}, {HUGE_VAL, 0x7c}}) {
    BOOST_TEST(gh::E5M2{value}.bits == bits);
    BOOST_TEST(fp8_value<gh::E5M2>(bits) == value);
  }
  BOOST_TEST(gh::E4M3{-HUGE_VAL}.bits == 0xfe);
  BOOST_TEST(gh::E5M2{1e9}.bits == 0x7b);
  BOOST_TEST(std::isnan(fp8_value<gh::E4M3>(0x7f)));
  BOOST_TEST(std::isnan(fp8_value<gh::E5M2>(0x7d)));
}

template <class T>
void check_fp8_rounding() {
  for (unsigned low = 0; low < T::largest_bits; ++low) {
    const double tie = (fp8_value<T>(low) + fp8_value<T>(low + 1)) / 2;
    BOOST_TEST(T{std::nextafter(tie, 0)}.bits == low);
    BOOST_TEST(T{tie}.bits == low + low % 2);
    BOOST_TEST(T{std::nextafter(tie, HUGE_VAL)}.bits == low + 1);
  }
}

BOOST_AUTO_TEST_CASE(fp8_rounds_to_the_nearest_and_ties_to_even) {
  check_fp8_rounding<gh::E4M3>();
  check_fp8_rounding<gh::E5M2>();
}

BOOST_AUTO_TEST_CASE(array_files_hold_fp8_as_numpy_and_pytorch_save_it) {
  const auto first = [](const std::string& file) {
    return read_as<float>({GH_F32, {1}}, file).at(0);
  };
  const auto tensor = [](const std::string& dtype) {
    return safetensors_file(
        R"({"x": {"dtype": ")" + dtype + R"(", "shape": [1], "data_offsets": [0, 1]}})",
        std::string(1, 0x7b));
  };
  BOOST_TEST(first(npy_file("<V1", "(1,)", std::string(1, 0x7b))) == 352);
  BOOST_TEST(first(npy_file("<f1", "(1,)", std::string(1, 0x7b))) == 57344);
  BOOST_TEST(first(tensor("F8_E4M3")) == 352);
  BOOST_TEST(first(tensor("F8_E5M2")) == 57344);
  BOOST_TEST(contains(refusal([&] { read_as<gh::E4M3>({GH_E4M3, {1}}, tensor("F8_E5M2")); }),
                      "is the float8_e5m2 57344, which the buffer's float8_e4m3fn cannot hold"));
}

BOOST_AUTO_TEST_CASE(a_bool_buffer_takes_only_zeros_and_ones) {
  for (const char* descr : {"|b1", "|u1"}) {
    const auto read = [&](const char* bytes) {
      return read_as<std::uint8_t>({GH_BOOL, {2}}, npy_file(descr, "(2,)", bytes));
    };
    BOOST_TEST(read("\1\1").at(1) == 1);
    BOOST_TEST(contains(refusal([&] { read("\1\2"); }), "element [1]"));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
