// The reference's own chains pass the checks of a chain, and mutated ones fail them.
#include <boost/random/poisson_distribution.hpp>
#include <boost/test/unit_test.hpp>
#include <numeric>
#include <random>

#include "references/hmc/chain_checks.hpp"
#include "references/hmc/scores.hpp"
#include "tests/plugins/hmc/known_problem.hpp"

namespace test {
BOOST_AUTO_TEST_SUITE(chain)

// Twelve studies with about 300 foci, from the model itself.
struct Simulated {
  Simulated() {
    std::mt19937_64 generator{1};
    std::normal_distribution<> normal;
    for (std::size_t voxel = 0; voxel < data.voxels(); ++voxel) {
      if (voxel % 4 < 3) data.mask.push_back(voxel);
      truth.gamma.push_back(normal(generator));
    }
    for (std::size_t i = 0; i < 12; ++i) {
      data.z.insert(data.z.end(), {1, normal(generator)});
      data.publication.push_back(i / 2);
    }
    hmc::Noise none;
    const hmc::Reals field =
        hmc::Posterior{data}.evaluate(truth, hmc::Reals(6, 1), none).fields.values;
    for (std::size_t i = 0; i < 12; ++i) {
      for (const std::size_t voxel : data.mask) {
        const double mean = hmc::study_level(data, truth.beta, i) *
                            std::exp(hmc::spatial_effect(data, truth.sigma, field, i, voxel));
        data.foci.insert(data.foci.end(), boost::random::poisson_distribution<>{mean}(generator),
                         {voxel, i});
      }
    }
    record = hmc::run_chain(data, start, hmc::Reals(6, 1), mass, plan);
  }

  hmc::Data data{{{4, 5, 3}, 20}, {4, 5, 3}, 1, 2, 6, {}, {}, {}, {}};
  hmc::Point truth{{}, {-9.8, 0.3}, {0.8}, {1.1}};
  hmc::Point start{hmc::Reals(60), {-9, 0}, {0.3}, {0.5}};
  hmc::Point mass{{}, {20, 20}, {20}, {3}};
  hmc::ChainPlan plan{20, 200, 600, 8, 0.1, 1};
  hmc::ChainRecord record;
};

const Simulated& simulated() {
  static const Simulated once;
  return once;
}

BOOST_AUTO_TEST_CASE(a_chain_recovers_what_its_foci_were_simulated_from) {
  const Simulated& simulation = simulated();
  BOOST_TEST(hmc::check_recovery(simulation.record, simulation.plan, simulation.truth) < 5);
  hmc::Point other = simulation.truth;
  other.beta[1] = -0.5;
  BOOST_CHECK_THROW(hmc::check_recovery(simulation.record, simulation.plan, other),
                    std::runtime_error);
  other = simulation.truth;
  other.sigma[0] = 0.1;
  BOOST_CHECK_THROW(hmc::check_recovery(simulation.record, simulation.plan, other),
                    std::runtime_error);
}

// Each series is worth about 20 draws. Its own deviation is then too rough a unit for a fixed
// limit.
BOOST_AUTO_TEST_CASE(a_short_correlated_series_is_not_failed_by_its_own_distribution) {
  std::mt19937_64 generator{1};
  std::normal_distribution<> normal;
  const auto score = [&](double offset) {
    hmc::Reals series{normal(generator)};
    while (series.size() < 400) {
      series.push_back(0.9 * series.back() + std::sqrt(1 - 0.9 * 0.9) * normal(generator));
    }
    return hmc::require_typical("the mean", series, offset + normal(generator));
  };
  for (int i = 0; i < 10'000; ++i) BOOST_REQUIRE_NO_THROW(score(0));
  for (int i = 0; i < 100; ++i) BOOST_CHECK_THROW(score(25), std::runtime_error);
}

BOOST_AUTO_TEST_CASE(a_chain_that_hardly_moves_gets_no_wider_tolerance) {
  hmc::Reals creeping(400);
  std::iota(creeping.begin(), creeping.end(), 0);
  BOOST_CHECK_THROW(hmc::require_typical("the mean", creeping, 2000), std::runtime_error);
  BOOST_CHECK_THROW(hmc::require_typical("the mean", hmc::Reals(400, 1), 1.001),
                    std::runtime_error);
}

BOOST_AUTO_TEST_CASE(a_stall_is_counted_in_the_sample_alone) {
  hmc::ChainRecord record;
  for (const double accepted : {0, 0, 0, 0, 1, 0, 0, 1, 0}) {
    record.trace.push_back({0.1, 1, 1, accepted, 0});
  }
  BOOST_TEST(hmc::longest_stall(record, {1, 2, 6, 1, 0.1, 0}) == 2);
}

// The steps are short and never adapted, so that the plain mean has no long tail.
BOOST_AUTO_TEST_CASE(at_equilibrium_the_mean_of_exp_minus_delta_h_is_one) {
  const Simulated& simulation = simulated();
  const hmc::ChainPlan plan{0, 50, 600, 12, 0.05, 1};
  hmc::ChainRecord record =
      hmc::run_chain(simulation.data, simulation.truth, hmc::Reals(6, 1), simulation.mass, plan);
  double sum = 0;
  for (const hmc::TraceRow& row : std::span{record.trace}.last(600)) sum += std::exp(-row.delta_h);
  BOOST_TEST(std::abs(sum / 600 - 1) < 0.05);
  BOOST_TEST(hmc::check_energy_balance(record, plan) < 5);
  BOOST_TEST(hmc::check_energy_balance(simulation.record, simulation.plan) < 5);
  for (hmc::TraceRow& row : record.trace) row.delta_h -= 0.1;
  BOOST_CHECK_THROW(hmc::check_energy_balance(record, plan), std::runtime_error);
}

BOOST_AUTO_TEST_CASE(gibbs_draws_have_their_mean_and_variance) {
  const Simulated& simulation = simulated();
  hmc::ChainRecord record = simulation.record;
  BOOST_TEST(hmc::check_gibbs_draws(record, simulation.data) < 5);
  for (hmc::Reals& rates : record.alpha_rates) {
    for (double& rate : rates) rate *= 1.05;
  }
  BOOST_CHECK_THROW(hmc::check_gibbs_draws(record, simulation.data), std::runtime_error);
}

BOOST_AUTO_TEST_CASE(a_chain_that_accepts_everything_or_never_adapts_is_noticed) {
  const Simulated& simulation = simulated();
  BOOST_CHECK_NO_THROW(hmc::check_bookkeeping(simulation.record, simulation.plan, simulation.start,
                                              simulation.mass));
  BOOST_TEST(hmc::check_acceptance(simulation.record) < 5);
  hmc::ChainRecord record = simulation.record;
  for (hmc::TraceRow& row : record.trace) row.epsilon = simulation.plan.epsilon;
  BOOST_CHECK_THROW(
      hmc::check_bookkeeping(record, simulation.plan, simulation.start, simulation.mass),
      std::runtime_error);
  for (hmc::TraceRow& row : record.trace) row.accepted = 1;
  BOOST_CHECK_THROW(hmc::check_acceptance(record), std::runtime_error);
}

BOOST_AUTO_TEST_CASE(an_accepted_proposal_must_move_the_scalars_unless_float32_loses_the_step) {
  const hmc::Point start{{}, {-9, 0.3}, {0.8}, {1.1}};
  const auto check_standing_still = [&](double epsilon) {
    hmc::ChainRecord record;
    record.trace.push_back({epsilon, 1, 0, 1, 0});
    record.draws.push_back(hmc::scalars_of(start));
    hmc::check_bookkeeping(record, {0, 0, 1, 1, epsilon, 0}, start, {{}, {20, 20}, {20}, {3}});
  };
  BOOST_CHECK_THROW(check_standing_still(0.01), std::runtime_error);
  BOOST_CHECK_NO_THROW(check_standing_still(1e-8));
}

BOOST_AUTO_TEST_CASE(maps_must_be_as_uncertain_as_they_claim) {
  BOOST_TEST(hmc::check_maps({1, 2}, {0.25, 4}, {1.5, 0}) == 1.0);
  BOOST_CHECK_THROW(hmc::check_maps({1, 2}, {0.01, 4}, {1.5, 0}), std::runtime_error);
  BOOST_CHECK_THROW(hmc::check_maps({1, 2}, {25, 400}, {1.5, 0}), std::runtime_error);
}

BOOST_AUTO_TEST_CASE(without_data_a_chain_reproduces_the_priors) {
  const hmc::Data data{{{2, 3, 2}, 40}, {1, 1, 1}, 1, 1, 1, {}, {1}, {0}, {}};
  const hmc::ChainPlan plan{0, 50, 1000, 6, 0.25, 1};
  hmc::ChainRecord record =
      hmc::run_chain(data, {hmc::Reals(12), {0}, {1}, {1}}, {1}, {{}, {0.001}, {0.001}, {2}}, plan);
  BOOST_TEST(hmc::check_priors(record, plan, data) < 5);
  for (hmc::Reals& row : record.draws) row[0] *= 0.7;
  BOOST_CHECK_THROW(hmc::check_priors(record, plan, data), std::runtime_error);
}

// 30 of 50 is 0.6, 39 is in the published program's gap, and 41 is above it.
BOOST_AUTO_TEST_CASE(the_burn_in_keeps_the_step_size_between_055_and_080) {
  const auto after = [](std::size_t accepted) {
    std::vector<hmc::TraceRow> past(55, {2, 1, 0, 0, 0});
    for (hmc::TraceRow& row : std::span{past}.last(accepted)) row.accepted = 1;
    return hmc::next_step_size({0, 100, 1, 1, 2, 0}, past);
  };
  BOOST_TEST(after(27) == 2 * 0.95);
  BOOST_TEST(after(30) == 2.0);
  BOOST_TEST(after(39) == 2.0);
  BOOST_TEST(after(41) == 2 * 1.05);
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace test
