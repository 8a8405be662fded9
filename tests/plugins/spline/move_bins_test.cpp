// The search of the tuned sweep, which the host variant does not use.
#include "plugins/spline/tuned/move_bins.hpp"

#include <boost/test/unit_test.hpp>

#include "tests/plugins/spline/systems.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(move_bins)

// How many images of each electron the rows about x offer within the cutoff.
std::vector<int> images_in_rows(const System& system, const Points& electrons, const Point& x) {
  const spline::Brick brick{system};
  const spline::MoveBins bins{system};
  const auto placed = [&](const Point& y) { return brick.place(spline::vector_of(y).as<float>()); };
  std::vector<int> images(electrons.size());
  const spline::NearRows rows{bins, {placed(x), {}}};
  for (int index = 0; index < rows.count(); ++index) {
    for (auto row = rows.row(bins, brick, index); !row.is_empty();) {
      const spline::Run run = spline::NearRows::take(bins, brick, row);
      for (std::size_t j = 0; j < electrons.size(); ++j) {
        const int bin = bins.number(bins.grid.bin_of(placed(electrons[j])));
        if (bin < run.first_bin || bin >= run.end_bin) continue;
        if (norm(placed(x) - placed(electrons[j]) - run.shift) < 2.8f) ++images[j];
      }
    }
  }
  return images;
}

// The cell is open, a wire, a slab, and periodic. Many electrons lie far outside the bins.
BOOST_AUTO_TEST_CASE(the_rows_about_a_point_hold_each_partner_once) {
  const exact::Lattice vectors{{{12, 1, -2}, {6, 10, 3}, {4, 4, 10}}};
  const Points electrons = scattered_in({{{20, 0, 0}, {0, 20, 0}, {0, 0, 20}}}, 400);
  for (int periodic = 0; periodic <= 3; ++periodic) {
    System system = known_system();
    system.up = system.down = 200;
    std::copy_n(vectors.begin(), periodic, system.lattice.emplace().begin());
    if (periodic == 0) system.lattice.reset();
    const exact::Neighbours neighbours{exact::Cell{system.lattice}, electrons, 2.8};
    for (const Point& x : std::span{electrons}.first(20)) {
      std::vector<int> expected(electrons.size());
      neighbours.within(2.8, x, [&](auto found) {
        for (const auto& partner : found) ++expected[partner.particle];
      });
      BOOST_TEST((images_in_rows(system, electrons, x) == expected), periodic << " periodic axes");
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
