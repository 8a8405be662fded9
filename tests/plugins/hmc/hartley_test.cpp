#include "references/hmc/hartley.hpp"

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numbers>

namespace test {
BOOST_AUTO_TEST_SUITE(hartley)

using references::hmc::coordinates_of;
using references::hmc::Extents;
using references::hmc::volume;

// A unit impulse gives one column of the transform's matrix.
BOOST_AUTO_TEST_CASE(an_impulse_becomes_the_product_of_cos_plus_sin_on_each_axis) {
  for (const Extents extents : {Extents{1, 2, 3}, {144, 7, 4}, {17, 192, 2}, {5, 18, 175}}) {
    const std::size_t impulse = volume(extents) * 5 / 7;
    const Extents at = coordinates_of(impulse, extents);
    std::vector<double> values(volume(extents));
    values[impulse] = 1;
    references::hmc::Hartley{extents}.transform(values, extents, extents);

    double worst = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Extents frequency = coordinates_of(i, extents);
      double wanted = 1;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto turn = static_cast<double>(frequency[axis] * at[axis] % extents[axis]);
        const double angle = 2 * std::numbers::pi * turn / static_cast<double>(extents[axis]);
        wanted *= std::cos(angle) + std::sin(angle);
      }
      worst = std::max(std::abs(values[i] - wanted), worst);
    }
    BOOST_TEST(worst < 1e-13);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
