#include <nlohmann/json.hpp>

#include "plugins/spline/common/cubics.hpp"
#include "references/spline/sweep.hpp"
#include "tests/plugins/spline/systems.hpp"
#include "tests/support/folder.hpp"
#include "tests/support/needs.hpp"

namespace test {

struct Known {
  [[nodiscard]] double log_psi(const Points& at) const {
    return -total(system, Body::one, at) - total(system, Body::two, at);
  }

  System system = known_system();
  Points electrons = scattered_in(known_lattice, 41);
};

BOOST_FIXTURE_TEST_SUITE(reference, Known)

BOOST_AUTO_TEST_CASE(recursion_agrees_with_the_uniform_cubic_basis) {
  const exact::Functor& functor = system.pairs[1];
  const exact::BSpline u{functor};
  const std::vector<double> c = spline::coefficients_of(functor);
  for (int step = 0; step < 60; ++step) {
    const int k = step / 10;
    const double t = step % 10 / 10.0;
    const double s = 1 - t;
    const double value = c[k] * s * s * s + c[k + 1] * (4 - 3 * t * t * (1 + s)) +
                         c[k + 2] * (4 - 3 * s * s * (1 + t)) + c[k + 3] * t * t * t;
    TEST_NEAR(u.at(0.045 * step, 0).value[0], value / 6, 1e-14);
  }
  TEST_NEAR(u.at(0, 0).value[1], functor.cusp, 1e-14);
  for (const double value : u.at(functor.cutoff - 1e-9, 0).value) TEST_NEAR(value, 0, 1e-8);
}

BOOST_AUTO_TEST_CASE(known_answers_are_reproduced) {
  TEST_NEAR(spline::inscribed_radius(spline::basis_of(known_lattice)), 2.3212, 1e-4);
  TEST_NEAR(spline::wigner_seitz_radius(spline::basis_of(known_lattice)), 2.8723, 1e-4);
  TEST_NEAR(total(system, Body::two, electrons), 19.0582625179, 1e-9);
  TEST_NEAR(total(system, Body::one, electrons), -5.4414152248, 1e-9);
  const Local local{system, electrons};
  TEST_NEAR(local.laplacians[0], 1.7712968921, 1e-9);
  TEST_NEAR(local.kinetic_energy, 9.9591637312, 1e-9);

  const Point to = spline::point_of(spline::vector_of(electrons[30]) + spline::Vec64{.5, -.4, .3});
  const auto moved = [&](Body body) {
    return exact::ratio_grad({system, body, electrons}, 30, to);
  };
  TEST_NEAR(moved(Body::two)[0].value, -0.1081360842, 1e-9);
  TEST_NEAR(moved(Body::one)[0].value, -0.0000682599, 1e-9);
  TEST_NEAR(std::exp(-moved(Body::both)[0].value), 1.1142754177, 1e-9);
  for (int a = 0; a < 3; ++a) {
    TEST_NEAR(local.gradients[0][a], (Point{-0.1673699666, -0.0953430705, 0.7202168732}[a]), 1e-9);
    TEST_NEAR(-moved(Body::both)[1 + a].value,
              (Point{0.1353901202, -0.1494372363, 0.1178030812}[a]), 1e-9);
  }
  TEST_NEAR(by_parameter(system, Body::two, electrons, 1, 1)[0], -1.9700355713, 1e-9);
  TEST_NEAR(by_parameter(system, Body::two, electrons, 1, 1)[1], 37.6778382446, 1e-9);
  TEST_NEAR(by_parameter(system, Body::one, electrons, 1, 1)[0], -0.4346632200, 1e-9);
  TEST_NEAR(by_parameter(system, Body::one, electrons, 1, 1)[1], 13.2344103415, 1e-9);
}

BOOST_AUTO_TEST_CASE(the_search_finds_what_a_sum_over_343_images_does) {
  double sum = 0;
  for (int i = 0; i < 41; ++i) {
    for (int j = 0; j < i; ++j) {
      const exact::BSpline u{system.pairs[(i < 23 ? 0 : 1) + (j < 23 ? 0 : 1)]};
      for (int s = 0; s < 343; ++s) {
        const spline::Vector3<int> steps{s / 49 - 3, s / 7 % 7 - 3, s % 7 - 3};
        const spline::Vec64 f = scattered(i) - scattered(j) + steps.as<double>();
        sum += u.at(norm(combine(spline::basis_of(known_lattice), f)), 0).value[0];
      }
    }
  }
  TEST_NEAR(total(system, Body::two, electrons), sum, 1e-12);
}

// The sum of the lengths of the images of d that are within reach, by trying 8 cells each way.
double image_lengths(const exact::Lattice& lattice, spline::Vec64 d, double reach) {
  const spline::Basis edges = spline::basis_of(lattice);
  const auto most = [&](int k) { return norm(edges[k]) > 0 ? 8 : 0; };
  double sum = 0;
  for (int i = -most(0); i <= most(0); ++i) {
    for (int j = -most(1); j <= most(1); ++j) {
      for (int k = -most(2); k <= most(2); ++k) {
        const double r = norm(d - combine(edges, spline::Vector3<int>{i, j, k}.as<double>()));
        sum += r < reach ? r : 0;
      }
    }
  }
  return sum;
}

// The lattices are a cell, a basis far from reduced, a slab, a wire and open space, and the reach
// goes from a fraction of a bin to more than a cell.
BOOST_AUTO_TEST_CASE(the_bins_hide_no_image_and_repeat_none) {
  const auto [a, b, c] = known_lattice;
  const Points particles = scattered_in(known_lattice, 120);
  for (const exact::Lattice& lattice : std::vector<exact::Lattice>{
           known_lattice, {a, {15, 5, 0}, c}, {c, b, {}}, {c, {}, {}}, {}}) {
    const exact::Neighbours neighbours{exact::Cell{lattice}, particles, 1};
    for (const double reach : {0.9, 2.8, 7.0}) {
      const spline::Vec64 point =
          12.0 * scattered(static_cast<int>(reach)) - spline::Vec64{3, 3, 3};
      std::vector<double> distances(particles.size());
      neighbours.within(reach, spline::point_of(point), [&](auto found) {
        for (const auto& [d, particle] : found) distances[particle] += exact::length(d);
      });
      for (std::size_t p = 0; p < particles.size(); ++p) {
        const spline::Vec64 d = point - spline::vector_of(particles[p]);
        TEST_NEAR(distances[p], image_lengths(lattice, d, reach), 1e-12);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(points_that_share_a_search_get_what_each_would_alone) {
  const exact::Walker walker{system, Body::both, electrons};
  for (const double spread : {1.0, 30.0}) {
    const Points points = scattered_in({{{spread, 0, 0}, {0, spread, 0}, {0, 0, spread}}}, 9);
    std::vector<exact::TermSum> values(points.size());
    walker.values(4, points, values);
    for (std::size_t p = 0; p < points.size(); ++p) {
      TEST_NEAR(values[p].value, walker.field(4, points[p]).value.value, 1e-13);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_walker_that_has_moved_equals_one_that_started_there) {
  const Points proposals = scattered_in(known_lattice, 41, {17, 19, 23});
  exact::Walker moving{system, Body::both, electrons, proposals};
  for (int i = 0; i < 41; i += 3) {
    moving.accept(i);
    electrons[i] = proposals[i];
  }
  const exact::Walker fresh{system, Body::both, electrons};
  for (int i = 0; i < 41; ++i) TEST_NEAR(moving.value(i).value, fresh.value(i).value, 1e-13);
}

BOOST_AUTO_TEST_CASE(derivatives_agree_with_central_differences) {
  const Local local{system, electrons};
  const auto displaced = [&](int axis, double step) {
    Points at = electrons;
    at[7][axis] += step;
    return log_psi(at);
  };
  double laplacian = 0;
  for (int a = 0; a < 3; ++a) {
    TEST_NEAR((displaced(a, 1e-5) - displaced(a, -1e-5)) / 2e-5, local.gradients[7][a], 1e-8);
    laplacian += (displaced(a, 1e-4) - 2 * log_psi(electrons) + displaced(a, -1e-4)) / 1e-8;
  }
  TEST_NEAR(laplacian, local.laplacians[7], 1e-5);

  for (int m = 0; m < 4; ++m) {
    Known above;
    Known below;
    above.system.pairs[2].parameters[m] += 1e-3;
    below.system.pairs[2].parameters[m] -= 1e-3;
    const auto [d, e] = by_parameter(system, Body::two, electrons, 2, m);
    TEST_NEAR((above.log_psi(electrons) - below.log_psi(electrons)) / 2e-3, d, 1e-9);
    const double rise = Local{above.system, electrons}.kinetic_energy -
                        Local{below.system, electrons}.kinetic_energy;
    TEST_NEAR(rise / 2e-3, e, 1e-9);
  }
}

BOOST_AUTO_TEST_CASE(identities_hold_to_round_off) {
  const double before = log_psi(electrons);
  Points moved = electrons;
  moved[3] = {1, 2, 3};
  TEST_NEAR(exact::ratio_grad({system, Body::both, electrons}, 3, moved[3])[0].value,
            before - log_psi(moved), 1e-12);

  moved[3] = {electrons[3][0] - 14, electrons[3][1] - 14, electrons[3][2] - 35};
  TEST_NEAR(log_psi(moved), before, 1e-12);
  system.lattice = exact::Lattice{{{6, 0, 0}, {27, 5, 0}, {2, 2, 5}}};
  TEST_NEAR(log_psi(electrons), before, 1e-12);

  system.species.clear();
  spline::Vec64 force{};
  for (const Point& point : Local{system, electrons}.gradients)
    force = force + spline::vector_of(point);
  TEST_NEAR(norm(force), 0, 1e-12);
}

BOOST_AUTO_TEST_CASE(only_a_borderline_move_may_go_either_way) {
  const exact::Bounded change{std::log(2.0), 1e-4};  // |psi' / psi|^2 = 1/4
  BOOST_TEST(exact::is_accepted(change, 0.2499).value_or(false));
  BOOST_TEST(!exact::is_accepted(change, 0.25001).has_value());
  BOOST_TEST(!exact::is_accepted(change, 0.2501).value_or(true));
}

BOOST_AUTO_TEST_CASE(the_figures_of_qmcpack_are_reproduced, NEEDS_DATA) {
  const auto file = nlohmann::json::parse(contents_of(data_file("spline/j2_bspline.json")));
  const auto number = [](const nlohmann::json& entry) { return entry.get<double>(); };
  const exact::Functor functor{file["params"], file["rcut"], file["tables"][0]["cusp"]};
  for (const auto& row : file["tables"][0]["rows"]) {
    const exact::Radial u = exact::BSpline{functor}.at(row[0], 0);
    for (int m = 0; m < 3; ++m) TEST_NEAR(u.value[m], number(row[1 + m]), 1e-10);
  }
  const auto& pair = file["system"];
  system = {std::nullopt, 1, 1, {functor, functor, functor}, {}};
  electrons = pair["electrons"].get<Points>();
  TEST_NEAR(log_psi(electrons), number(pair["log_psi"]), 1e-10);
  const Local local{system, electrons};
  TEST_NEAR(local.kinetic_energy, number(pair["kinetic_energy"]), 1e-10);
  const Point hessian = pair["hessian_diagonal"][0];
  TEST_NEAR(local.laplacians[0], hessian[0] + hessian[1] + hessian[2], 1e-6);
  for (int k = 0; k < 2; ++k) {
    const auto& record = pair[k == 0 ? "dlogpsi_dparam" : "dkinetic_dparam"][0];
    TEST_NEAR(by_parameter(system, Body::two, electrons, 1, record["index"])[k],
              number(record["value"]), 1e-10);
  }
  for (const auto& move : pair["moves"]) {
    const auto row =
        exact::ratio_grad({system, Body::two, electrons}, move["electron"], move["to"]);
    TEST_NEAR(std::exp(-row[0].value), number(move["ratio"]), 1e-10);
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
