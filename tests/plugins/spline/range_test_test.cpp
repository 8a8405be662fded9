#include "plugins/spline/tuned/range_test.hpp"

#include <boost/test/unit_test.hpp>
#include <random>

namespace spline {
BOOST_AUTO_TEST_SUITE(range_test)

Vec random_direction(std::mt19937& engine) {
  std::normal_distribution<float> normal;
  const Vec v{normal(engine), normal(engine), normal(engine)};
  return 1 / norm(v) * v;
}

BOOST_AUTO_TEST_CASE(every_pair_in_range_passes_and_few_others_do) {
  std::mt19937 engine{1};
  std::uniform_real_distribution<float> share{0, 1};
  constexpr float reach = 5.5F;
  int refused = 0;
  int passed = 0;
  for (int trial = 0; trial < 100'000; ++trial) {
    const float radius = trial % 3 == 0 ? 0 : 40 * share(engine);
    const Vec own = (trial % 2 == 0 ? radius : radius * share(engine)) * random_direction(engine);
    const RangeTest test{own, radius, reach};
    refused += test(test.encode(own + reach * random_direction(engine))) >= 0 ? 1 : 0;
    passed += test(RangeTest::nobody) < 0 ? 1 : 0;

    // A byte's step is under 1% of radius + reach, so this partner is over ten steps out of range.
    const Vec distant = own + (reach + 0.1F * (radius + reach)) * random_direction(engine);
    if (norm(distant) <= radius + reach) passed += test(test.encode(distant)) < 0 ? 1 : 0;
  }
  BOOST_TEST(refused == 0);
  BOOST_TEST(passed == 0);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace spline
