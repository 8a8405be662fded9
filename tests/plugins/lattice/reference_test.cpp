#include <boost/test/unit_test.hpp>
#include <cfloat>

#include "references/lattice/observables.hpp"
#include "references/lattice/rounding.hpp"

namespace references::lattice {
BOOST_AUTO_TEST_SUITE(reference)

BOOST_AUTO_TEST_CASE(narrowing_has_the_ieee_ties_overflow_and_subnormals) {
  constexpr double overflow = 0x1p128 - 0x1p103;
  const std::vector<std::pair<double, double>> known{
      {1 + 0x1p-24, 1},     {1 + 0x3p-24, 1 + 0x4p-24},
      {overflow, INFINITY}, {std::nextafter(overflow, 0), FLT_MAX},
      {0x1p-150, 0},        {std::nextafter(0x1p-150, 1), 0x1p-149},
      {0x3p-150, 0x1p-148}};
  for (const auto& [x, nearest] : known) {
    BOOST_TEST(nearest_float(x) == nearest);
    BOOST_TEST(nearest_float(-x) == -nearest);
  }
  BOOST_TEST(std::signbit(nearest_float(-1e-300)));
}

BOOST_AUTO_TEST_CASE(adding_a_double_to_a_float_rounds_twice) {
  BOOST_TEST(add_narrowed(1, 0x1p-24 + 0x1p-50) == 1);
  BOOST_TEST(nearest_float(1 + 0x1p-24 + 0x1p-50) == 1 + 0x1p-23);
}

BOOST_AUTO_TEST_CASE(doubled_unit_links_have_the_figures_of_the_formulae) {
  for (const int colors : {2, 3}) {
    const Observables seen = observe({2, 3, 1, 2}, [=](const Coordinates&, int) -> Matrix {
      return 2 * Matrix::Identity(colors, colors);
    });
    BOOST_TEST(seen.plaquette == 16, boost::test_tools::tolerance(1e-14));
    BOOST_TEST(seen.link_trace == 2);
    BOOST_TEST(seen.unitarity_defect == 3);
    BOOST_TEST(seen.determinant_defect == std::pow(2, colors) - 1);
  }
}

// The first slice's spatial links are doubled, which makes its spatial plaquettes 16 and its
// temporal ones 2. The middle slice has six plaquettes of 1, and the last one three.
BOOST_AUTO_TEST_CASE(an_open_lattice_gives_its_end_slices_half_weight) {
  const Observables seen = observe({2, 1, 2, 3}, [](const Coordinates& site, int direction) {
    if (direction == 3 && site[3] == 2) return Matrix{Matrix::Zero(2, 2)};
    return Matrix{(direction != 3 && site[3] == 0 ? 2 : 1) * Matrix::Identity(2, 2)};
  });
  BOOST_TEST(seen.plaquette == (48 + 6 + 6 + 3) / 18.0, boost::test_tools::tolerance(1e-14));
  BOOST_TEST(seen.weighted_plaquette == (24 + 6 + 6 + 1.5) / 12,
             boost::test_tools::tolerance(1e-14));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace references::lattice
