#include <Eigen/Eigenvalues>
#include <boost/test/unit_test.hpp>
#include <complex>
#include <numbers>
#include <numeric>

#include "references/hmc/chain.hpp"
#include "tests/plugins/hmc/known_problem.hpp"

namespace test {
BOOST_FIXTURE_TEST_SUITE(reference, KnownProblem)

using boost::test_tools::per_element;
using boost::test_tools::tolerance;

struct Found : hmc::Evaluation {
  hmc::Point gradient;
};

Found evaluate(const hmc::Data& data, const hmc::Point& at, const hmc::Reals& alpha) {
  hmc::Noise none;
  hmc::Posterior posterior{data};
  Found found{posterior.evaluate(at, alpha, none), {}};
  posterior.differentiate(at, none, found.gradient);
  return found;
}

BOOST_AUTO_TEST_CASE(it_gives_the_known_answer, *boost::unit_test::tolerance(1e-9)) {
  const Found found = evaluate(data, at, alpha);
  BOOST_TEST(found.log_posterior == log_posterior);
  BOOST_TEST(std::sqrt(hmc::sum_of_squares(found.gradient.gamma)) == gamma_gradient_norm);
  BOOST_TEST(found.gradient.gamma[1] == second_gamma_gradient);
  BOOST_TEST(found.gradient.beta == gradient.beta, per_element());
  BOOST_TEST(found.gradient.sigma == gradient.sigma, per_element());
  BOOST_TEST(found.gradient.rho == gradient.rho, per_element());
}

BOOST_AUTO_TEST_CASE(the_gradient_matches_central_differences) {
  const hmc::Point found = evaluate(data, at, alpha).gradient;
  const auto expect_slope = [&](hmc::Reals hmc::Point::* block, const hmc::Reals& direction) {
    const auto moved = [&](double step) {
      hmc::Point point = at;
      for (std::size_t i = 0; i < direction.size(); ++i) (point.*block)[i] += step * direction[i];
      return evaluate(data, point, alpha).log_posterior;
    };
    const double slope =
        std::inner_product(direction.begin(), direction.end(), (found.*block).begin(), 0.0);
    BOOST_TEST(std::abs((moved(1e-5) - moved(-1e-5)) / 2e-5 - slope) <
               1e-7 * (1 + std::abs(slope)));
  };
  for (const auto block : {&hmc::Point::beta, &hmc::Point::sigma, &hmc::Point::rho}) {
    for (std::size_t i = 0; i < (at.*block).size(); ++i) {
      hmc::Reals unit((at.*block).size());
      unit[i] = 1;
      expect_slope(block, unit);
    }
  }
  expect_slope(&hmc::Point::gamma, {at.gamma.rbegin(), at.gamma.rend()});
}

// D between two sites of the torus.
double decay(const hmc::Grid& grid, std::size_t v, std::size_t w) {
  double squares = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto length = static_cast<double>(grid.extents[axis]);
    const auto place = [&](std::size_t site) {
      return static_cast<double>(hmc::coordinates_of(site, grid.extents)[axis]);
    };
    squares += std::pow(grid.spacing * std::remainder(place(v) - place(w), length), 2);
  }
  return std::pow(squares, 0.95) / 100;
}

BOOST_AUTO_TEST_CASE(a_field_is_the_dense_matrixs_symmetric_root_times_gamma) {
  const KnownProblem small{{5, 6, 4}, 20};
  const auto sites = static_cast<Eigen::Index>(small.data.sites());
  const Eigen::MatrixXd correlation = Eigen::MatrixXd::NullaryExpr(
      sites, sites,
      [&](auto v, auto w) { return std::exp(-small.at.rho[0] * decay(small.data.grid, v, w)); });
  const Eigen::MatrixXd root =
      Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd>{correlation}.operatorSqrt();
  const hmc::Reals field = evaluate(small.data, small.at, alpha).fields.values;
  for (Eigen::Index v = 0; v < sites; ++v) {
    double expected = 0;
    for (Eigen::Index w = 0; w < sites; ++w) expected += root(v, w) * small.at.gamma[w];
    BOOST_TEST(std::abs(field[v] - expected) < 1e-12);
  }
}

// The transform of the likelihood's gradient in gamma is sigma s F R.
BOOST_AUTO_TEST_CASE(the_gradient_in_rho_matches_its_parseval_form) {
  const KnownProblem small{{5, 6, 4}, 20};
  const hmc::Grid& grid = small.data.grid;
  const hmc::Point found = evaluate(small.data, small.at, alpha).gradient;
  double sum = 0;
  for (std::size_t frequency = 0; frequency < 120; ++frequency) {
    std::array<std::complex<double>, 4> spectra{};  // of c, D c, gamma and that gradient
    for (std::size_t v = 0; v < 120; ++v) {
      const auto [a, b, c] = hmc::coordinates_of(frequency, grid.extents);
      const auto [x, y, z] = hmc::coordinates_of(v, grid.extents);
      const auto sixtieths = static_cast<double>(12 * a * x + 10 * b * y + 15 * c * z);
      const double d = decay(grid, v, 0);
      const double correlation = std::exp(-small.at.rho[0] * d);
      const std::array values{correlation, d * correlation, small.at.gamma[v],
                              found.gamma[v] + small.at.gamma[v]};
      for (std::size_t i = 0; i < 4; ++i)
        spectra[i] += values[i] * std::polar(1.0, std::numbers::pi * sixtieths / 30);
    }
    sum -=
        spectra[1].real() / (2 * spectra[0].real()) * (std::conj(spectra[3]) * spectra[2]).real();
  }
  BOOST_TEST(found.rho[0] == sum / 120, tolerance(1e-11));
}

hmc::Phase start_of(const KnownProblem& problem, double rho_momentum) {
  return {problem.at,
          {{problem.at.gamma.rbegin(), problem.at.gamma.rend()},
           {1, -2, 3, -1},
           {2, 1, -1},
           {1, -3, rho_momentum}}};
}

BOOST_AUTO_TEST_CASE(a_trajectory_is_reversible_with_and_without_a_reflection) {
  hmc::Posterior posterior{data};
  hmc::Noise none;
  for (const double rho_momentum : {0.1, 4.0}) {
    hmc::Phase phase = start_of(*this, rho_momentum);
    const hmc::TrajectoryResult out =
        hmc::run_trajectory(posterior, phase, alpha, mass, {20, 0.01}, none);
    BOOST_TEST(out.reflections == (rho_momentum > 1 ? 1U : 0U));
    BOOST_TEST(std::abs(phase.position.rho[2] - at.rho[2]) > 0.01);
    hmc::Point& momentum = phase.momentum;
    for (hmc::Reals* block : {&momentum.gamma, &momentum.beta, &momentum.sigma, &momentum.rho}) {
      for (double& value : *block) value = -value;
    }
    hmc::run_trajectory(posterior, phase, alpha, mass, {20, 0.01}, none);
    BOOST_TEST(hmc::scalars_of(phase.position) == hmc::scalars_of(at), tolerance(1e-12)
                                                                           << per_element());
    for (std::size_t i = 0; i < at.gamma.size(); ++i) phase.position.gamma[i] -= at.gamma[i];
    BOOST_TEST(hmc::sum_of_squares(phase.position.gamma) < 1e-24);
  }
}

BOOST_AUTO_TEST_CASE(halving_the_step_quarters_the_change_of_h) {
  const auto change = [&](std::size_t steps) {
    hmc::Posterior posterior{data};
    hmc::Noise none;
    hmc::Phase phase = start_of(*this, 0.1);
    return hmc::run_trajectory(posterior, phase, alpha, mass,
                               {steps, 0.2 / static_cast<double>(steps)}, none)
        .delta_h[0];
  };
  BOOST_TEST(change(20) / change(40) == 4.0, tolerance(0.002));
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
