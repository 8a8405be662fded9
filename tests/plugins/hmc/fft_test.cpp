#include "plugins/hmc/common/device/fft.hpp"

#include <bit>
#include <boost/test/unit_test.hpp>
#include <numbers>
#include <random>

namespace test {
BOOST_AUTO_TEST_SUITE(line_fft)

// The error, in the 2-norm and relative to that of the defining sum in double.
double fft_error(const ::hmc::LineFft::Line& input, bool is_inverse) {
  const auto length = static_cast<unsigned>(input.size());
  ::hmc::LineFft::Line output = input;
  ::hmc::LineFft::Line scratch(length);
  ::hmc::LineFft{length, is_inverse}(output, scratch);

  const double step = (is_inverse ? 2 : -2) * std::numbers::pi / length;
  double error = 0;
  double size = 0;
  for (unsigned k = 0; k < length; ++k) {
    std::complex<double> sum;
    for (unsigned j = 0; j < length; ++j) {
      sum += std::complex<double>{input[j]} * std::polar(1.0, step * (j * k % length));
    }
    error += std::norm(std::complex<double>{output[k]} - sum);
    size += std::norm(sum);
  }
  return std::sqrt(error / size);
}

// The reference's model of a transform has four roundings for each doubling of the length.
BOOST_AUTO_TEST_CASE(every_mix_of_radices_gives_the_defining_sum) {
  std::mt19937 engine{1};
  std::normal_distribution<float> normal;
  for (const unsigned length : {1U, 2U, 3U, 4U, 5U, 8U, 37U, 49U, 144U, 192U, 210U}) {
    ::hmc::LineFft::Line input(length);
    for (auto& value : input) value = {normal(engine), normal(engine)};
    for (const bool is_inverse : {false, true}) {
      BOOST_TEST(fft_error(input, is_inverse) < 4 * std::bit_width(length) * 0x1p-24, length);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
