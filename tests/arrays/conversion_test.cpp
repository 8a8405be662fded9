#include <cmath>
#include <complex>
#include <limits>

#include "harness/common/element_type.hpp"
#include "harness/common/exact_conversion.hpp"
#include "tests/arrays/array_files.hpp"
#include "tests/support/program.hpp"
#include "tests/support/refusal.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(conversion)

template <class To, class From>
std::vector<To> converted(const std::string& descr, const std::vector<From>& values) {
  return read_as<To>(
      {gh::type_of<To>(), {values.size()}},
      npy_file(descr, "(" + std::to_string(values.size()) + ",)", raw_bytes(values)));
}

template <class To, class From>
std::string loss(const std::string& descr, const std::vector<From>& values) {
  return refusal([&] { converted<To>(descr, values); });
}

BOOST_AUTO_TEST_CASE(values_that_survive_are_converted) {
  BOOST_TEST(converted<int>("<i8", std::vector{-0x8000'0000L, 0x7fff'ffffL}) ==
             (std::vector{std::numeric_limits<int>::min(), std::numeric_limits<int>::max()}));
  BOOST_TEST(converted<float>("|b1", std::vector<char>{1, 0}) == (std::vector{1.0F, 0.0F}));
  BOOST_TEST(converted<std::uint64_t>("<f8", std::vector{0x1p63, -0.0}) ==
             (std::vector{1UL << 63, 0UL}));
  BOOST_TEST(converted<double>("<f2", std::vector<std::uint16_t>{0xc000, 1}) ==
             (std::vector{-2.0, 0x1p-24}));
  BOOST_TEST(converted<gh::BFloat16>("<f4", std::vector{-3.0F}).at(0).bits == 0xc040);
  BOOST_TEST(converted<float>("<c16", std::vector<std::complex<double>>{{2.5, 0}}).at(0) == 2.5F);
  BOOST_TEST(converted<std::complex<float>>(">i2", std::vector<std::int16_t>{0x700}).at(0) == 7.0F);

  const auto special = converted<float>("<f8", std::vector{std::nan(""), -HUGE_VAL, -0.0});
  BOOST_TEST(std::isnan(special.at(0)));
  BOOST_TEST(special.at(1) == -HUGE_VALF);
  BOOST_TEST(std::signbit(special.at(2)));
}

BOOST_AUTO_TEST_CASE(the_first_value_that_would_change_is_named) {
  BOOST_TEST(contains(loss<float>("<f8", std::vector{0.5, 0.1, 0.2}),
                      "a: element [1] is the float64 0.1, which the buffer's float32 cannot hold"));
  BOOST_TEST(contains(loss<double>("<i8", std::vector{(1L << 53) + 1}), "int64 9007199254740993,"));
  BOOST_TEST(contains(loss<std::int64_t>("<u8", std::vector{1UL << 63}), "9223372036854775808,"));
  BOOST_TEST(contains(loss<std::int64_t>("<f8", std::vector{0x1p63}), "element [0]"));
  BOOST_TEST(
      contains(loss<unsigned>("|i1", std::vector<std::int8_t>{1, -1}), "[1] is the int8 -1,"));
  BOOST_TEST(contains(loss<int>("<f4", std::vector{1.0F, 1.5F}), "[1] is the float32 1.5,"));
  BOOST_TEST(contains(loss<int>("<f4", std::vector{NAN}), "[0] is the float32 nan,"));
  BOOST_TEST(contains(loss<gh::Half>("<f4", std::vector{65504.0F, 65536.0F}), "element [1]"));
  BOOST_TEST(contains(loss<float>("<f8", std::vector{1e300}), "element [0]"));
  BOOST_TEST(contains(loss<float>("<c8", std::vector<std::complex<float>>{{1, -2}}), "1-2j,"));
}

BOOST_AUTO_TEST_CASE(a_long_array_is_converted_to_its_end_and_an_element_is_named_by_its_indices) {
  std::vector<double> values(30'000, 1);
  values[20'001] = 2;
  BOOST_TEST(converted<int>("<f8", values) == std::vector<int>(values.begin(), values.end()));
  values[20'001] = 0.5;
  const auto refused = [&](bool fortran) {
    const std::string file = npy_file("<f8", "(3, 10000)", raw_bytes(values), fortran);
    return refusal([&] { read_as<int>({GH_I32, {3, 10'000}}, file); });
  };
  BOOST_TEST(contains(refused(false), "element [2, 1] is"));
  BOOST_TEST(contains(refused(true), "element [0, 6667] is"));
}

// A type's extremes and its smallest step are the values that another type is likeliest to lose.
BOOST_AUTO_TEST_CASE(a_type_holds_another_exactly_when_it_holds_its_hardest_values) {
  using namespace gpuharness;
  const auto hardest = []<class T>(T) {
    if constexpr (gh::is_complex<T>) {
      using Part = std::numeric_limits<typename T::value_type>;
      return packed(T{Part::max(), Part::denorm_min()});
    } else if constexpr (std::is_arithmetic_v<T>) {
      using Limits = std::numeric_limits<T>;
      return packed(Limits::lowest(), Limits::max(), Limits::denorm_min());
    } else if constexpr (sizeof(T) == 1) {
      return packed(T{T::largest}, T{HUGE_VAL}, std::uint8_t{0x81}, std::uint8_t{0x3f});
    } else {
      return raw_bytes(std::vector<std::uint16_t>{T::infinity - 1, 0x8001});
    }
  };
  for (gh_type from = 0; from < element_types.size(); ++from) {
    const std::string values =
        from == GH_BOOL ? std::string{0, 1} : with_element_type(from, hardest);
    for (gh_type to = 0; to < element_types.size(); ++to) {
      std::vector<std::byte> room(64);
      const bool survive = !convert_exactly(from, std::as_bytes(std::span{values}), to, room);
      BOOST_TEST(holds_every_value(to, from) == survive, numpy_name(from) << " " << numpy_name(to));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
