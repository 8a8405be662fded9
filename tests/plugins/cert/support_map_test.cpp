#include "plugins/cert/common/support_map.hpp"

#include <boost/test/unit_test.hpp>
#include <random>

#include "plugins/cert/operation/shapes.hpp"

namespace cert {
BOOST_AUTO_TEST_SUITE(support_map)

Vec narrowed(const Vector& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

// Directions in general position, and ones on the cells' borders, folds and seam.
std::vector<Vec> probing_directions() {
  std::vector<Vec> directions;
  for (const Vector& d : spiral_directions(3000)) directions.push_back(37 * narrowed(d));
  constexpr std::array parts{-1.0F, -0.5F, -0.0F, 0.0F, 1e-8F, 0.25F, 0.5F, 1.0F};
  for (std::size_t i = 0; i < 512; ++i) {
    const Vec d{parts.at(i % 8), parts.at(i / 8 % 8), parts.at(i / 64)};
    if (dot(d, d) > 0) directions.push_back(d);
  }
  return directions;
}

BOOST_AUTO_TEST_CASE(the_support_lies_between_its_bounds_which_are_close) {
  std::mt19937 engine{1};
  std::uniform_real_distribution<float> any{-0.57F, 0.57F};
  for (const int count : {1, 2, 9, 60}) {
    std::vector<Vec4> cloud(count);
    for (Vec4& v : cloud) v.xyz = {any(engine), any(engine), any(engine)};
    const std::vector<Vec4> map = support_map_of(cloud, 1);
    int outside = 0;
    float widest = 0;
    for (const Vec& d : probing_directions()) {
      float support = -1e9F;
      for (const Vec4& v : cloud) support = std::max(support, dot(v.xyz, d));
      const Bounds bounds = bounds_of_largest({d, 0}, map.data());
      const float size = std::sqrt(dot(d, d));
      outside += bounds.low > support + 0x1p-22F * size || bounds.high < support ? 1 : 0;
      widest = std::max(widest, (bounds.high - bounds.low) / size);
    }
    BOOST_TEST(outside == 0);
    BOOST_TEST(widest < 0.2F);  // about the diameter times a cell's angle
  }
}

BOOST_AUTO_TEST_CASE(any_direction_at_all_names_a_cell) {
  const std::vector<Vec4> map(map_cells, {{0, 0, 0}, 0});
  BOOST_TEST(bounds_of_largest({{0, 0, 0}, 5}, map.data()).high == 5);
  for (const float wild : {NAN, -NAN, INFINITY, -INFINITY}) {
    BOOST_TEST(std::isnan(bounds_of_largest({{wild, 1, wild}, 0}, map.data()).high));
  }
}

// For a body of one vertex, the rows' offsets are the cubic's coefficients. 3 s (1 - s)^2 has the
// coefficients 0, 1, 0, 0. It peaks at 4/9, and is 27/64 at the first cut.
BOOST_AUTO_TEST_CASE(pieces_decide_a_face_unless_its_peak_is_near_the_limit) {
  const std::vector<Vec4> map(map_cells, {{0, 0, 0}, 0});
  const Vec4 zero{{0, 0, 0}, 0};
  const Vec4 one{{0, 0, 0}, 1};
  for (const Rows& rows : {Rows{zero, one, zero, zero}, Rows{zero, zero, one, zero}}) {
    BOOST_TEST(!screen(rows, 0.5F, map.data()).is_clear);
    BOOST_TEST(screen_in_pieces(rows, 0.5F, map.data()).is_clear);
    BOOST_TEST(screen_in_pieces(rows, 0.42F, map.data()).makes_contact);
    BOOST_TEST(!screen_in_pieces(rows, 0.444F, map.data()).is_clear);
    BOOST_TEST(!screen_in_pieces(rows, 0.445F, map.data()).makes_contact);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace cert
