#include "plugins/spline/operation/inputs.hpp"

#include <numbers>

#include "plugins/spline/check/sweep.hpp"
#include "plugins/spline/common/ion_lists.hpp"

namespace spline {
namespace {

Vec64 normal_vector(gh::Random& random) {
  return {random.normal(), random.normal(), random.normal()};
}

Vec64 direction(gh::Random& random) {
  const Vec64 v = normal_vector(random);
  return 1 / norm(v) * v;
}

// Proposal k moves the electron `first + k * stride`, counted over all walkers.
void propose(const Ensemble& op, gh::Inputs& in, gh::Input<float> proposals, double step,
             std::size_t first, std::size_t stride) {
  in.for_each(proposals, proposals.count / 3, [&](std::size_t k, gh::Random& random) {
    const Vec64 from = load(in[op.electrons].data(), first + k * stride).as<double>();
    store(&in[proposals][3 * k], (from + step * normal_vector(random)).as<float>());
  });
}

// The quadrature directions: an icosahedron for 12 points, and otherwise a Fibonacci spiral.
std::vector<Vec64> quadrature(int points) {
  constexpr double phi = std::numbers::phi;
  std::vector<Vec64> rule;
  for (int q = 0; q < points; ++q) {
    const double z = 1 - (2 * q + 1.0) / points;
    const double angle = 2 * std::numbers::pi * phi * q;
    Vec64 v{std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
    if (points == 12) {
      const std::array<double, 3> corner{0, q % 2 == 0 ? 1.0 : -1.0, q % 4 < 2 ? phi : -phi};
      v = {corner[q / 4], corner[(q / 4 + 1) % 3], corner[(q / 4 + 2) % 3]};
    }
    rule.push_back(1 / norm(v) * v);
  }
  return rule;
}

// Scaling the positions, as most input sets do, would only move them elsewhere in the cell. So
// `spike` and `shifted` switch to a distribution with the same purpose, unless the user chose one.
// The other sets are declined.
Distribution distribution_in(const Ensemble& op, gh::InputSet set) {
  if (set == gh::InputSet::declared) return op.distribution;
  if (op.distribution == Distribution::uniform) {
    if (set == gh::InputSet::spike) return Distribution::close;
    if (set == gh::InputSet::shifted && op.system.lattice) return Distribution::drifted;
  }
  gh::Inputs::decline();
}

}  // namespace

// The first radii are the knots, from zero up, each with its two float32 neighbours.
void generate(const EvalVgl& op, gh::Inputs& in) {
  op.described.fill({op.functor}, in);
  const std::size_t intervals = op.functor.parameters.size() + 1;
  in.fill(op.radii, [&](std::size_t i, gh::Random& random) -> double {
    if (i / 3 > intervals) return random.uniform(0, 1.1 * op.functor.cutoff);
    const std::size_t number = i / 3;
    const auto knot = static_cast<float>(op.functor.cutoff * static_cast<double>(number) /
                                         static_cast<double>(intervals));
    return std::nextafter(knot, std::array{0.0f, knot, INFINITY}[i % 3]);
  });
}

void generate(const Ensemble& op, gh::Inputs& in) {
  const Distribution distribution = distribution_in(op, in.input_set());
  op.described.fill(op.system, in);
  std::vector<Vec64> ions;
  for (const Species& species : op.system.species) {
    for (const Point& ion : species.ions) ions.push_back(vector_of(ion));
  }
  if (ions.empty()) ions.emplace_back();
  const Basis edges = basis_of(op.system.lattice.value_or(Lattice{}));
  const int periodic = periodic_axes(edges);
  const auto somewhere = [&](gh::Random& random) {
    if (distribution == Distribution::clumped) return ions[0] + normal_vector(random);
    // Electrons follow the ions along open axes, and fill the cell along periodic ones.
    Vec64 at{};
    if (periodic < 3) at = ions[random.bits() % ions.size()] + 1.5 * normal_vector(random);
    if (periodic == 0) return at;
    const double cells = distribution == Distribution::drifted ? 100 : 0;
    const auto fraction = [&] { return random.uniform(-cells, cells + 1); };
    return at + combine(edges, {fraction(), fraction(), fraction()});
  };
  float* const xyz = in[op.electrons].data();
  in.for_each(op.electrons, op.walkers * op.n, [&](std::size_t i, gh::Random& random) {
    store(xyz + 3 * i, somewhere(random).as<float>());
  });
  if (distribution != Distribution::close) return;
  gh::Random random = in.random(op.electrons, std::uint64_t{1} << 60);
  for (std::size_t w = 0; w < op.walkers; ++w) {
    const auto put_beside = [&](std::size_t i, Vec64 other) {
      store(xyz + 3 * (w * op.n + i), (other + 1e-3 * direction(random)).as<float>());
    };
    put_beside(op.n / 2, ions[w % ions.size()]);
    put_beside(0, load(xyz, (w + 1) * op.n - 1).as<double>());
  }
}

void generate(const Move& op, gh::Inputs& in) {
  generate(static_cast<const Ensemble&>(op), in);
  propose(op, in, op.proposals, op.step, op.electron, op.n);
}

// A job's points lie on the sphere through its electron about the nearest ion, or on a unit sphere
// if no ion is within its cutoff. The quadrature directions get a random reflection.
void generate(const NlRatio& op, gh::Inputs& in) {
  generate(static_cast<const Ensemble&>(op), in);
  const Brick brick{op.system};
  const IonListStore ions{op.system};
  const std::vector<Vec64> rule = quadrature(op.per_job);
  const std::size_t electrons = op.walkers * op.n;
  in.for_each(op.points, op.job_count, [&](std::size_t k, gh::Random& random) {
    const std::size_t i = op.job_count == electrons ? k : random.bits() % electrons;
    in[op.jobs][2 * k] = static_cast<int>(i / op.n);
    in[op.jobs][2 * k + 1] = static_cast<int>(i % op.n);
    const Vec x = load(in[op.electrons].data(), i);
    Vec arm{1, 0, 0};
    float least = far_away;
    ions.view().for_each_near(brick.place(x), [&](int, Vec d) {
      if (dot(d, d) >= least) return;
      least = dot(d, d);
      arm = d;
    });
    const Vec64 centre = x.as<double>() - brick.from_brick_axes(arm).as<double>();
    const Vec64 mirror = direction(random);
    for (std::size_t q = 0; q < rule.size(); ++q) {
      const Vec64 turned = rule[q] - 2 * dot(rule[q], mirror) * mirror;
      store(&in[op.points][3 * (k * rule.size() + q)], (centre + norm(arm) * turned).as<float>());
    }
  });
  in.fill(op.ratios.before, [](std::size_t, gh::Random& random) { return random.uniform(-2, 2); });
}

void generate(const Derivs& op, gh::Inputs& in) {
  generate(static_cast<const Ensemble&>(op), in);
  in.fill_uniform(op.gradients);
}

void generate(const Update& op, gh::Inputs& in) {
  generate(static_cast<const Ensemble&>(op), in);
  propose(op, in, op.proposals, op.step, op.electron, op.n);
  in.fill(op.accepted, [](std::size_t, gh::Random& random) { return random.bits() % 2; });
}

void generate(const Sweep& op, gh::Inputs& in) {
  generate(static_cast<const Ensemble&>(op), in);
  propose(op, in, op.proposals, op.step, 0, 1);
  in.fill(op.uniforms, [](std::size_t, gh::Random& random) { return random.uniform(); });
  avoid_borderline_moves(op, in);
}

}  // namespace spline
