#include "plugins/cert/operation/workloads.hpp"

#include <algorithm>

#include "references/cert/clearance.hpp"

namespace cert {
namespace {

// Rounds to float32, so that a motion is placed with the same values that the kernels get.
exact::Vector rounded(const exact::Vector& v) {
  return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

exact::Vector random_direction(gh::Random& random) {
  const exact::Vector v{random.normal(), random.normal(), random.normal()};
  return exact::scaled(v, 1 / exact::length(v));
}

exact::Vector random_shift(double longest, gh::Random& random) {
  const exact::Vector direction = random_direction(random);
  return rounded(exact::scaled(direction, random.uniform(0, longest)));
}

// From a quaternion of normal deviates, which is uniform over the rotations.
exact::Matrix random_rotation(gh::Random& random) {
  const auto [w, x, y, z] =
      std::array{random.normal(), random.normal(), random.normal(), random.normal()};
  const double s = 2 / (w * w + x * x + y * y + z * z);
  return {rounded({1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)}),
          rounded({s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x)}),
          rounded({s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y)})};
}

// Returns 1 three times in four, and otherwise 0 or a tiny number.
double edge_factor(gh::Random& random) {
  const std::uint64_t choice = random.bits() % 8;
  if (choice > 1) return 1;
  return choice == 0 ? 0 : std::pow(10.0, random.uniform(-24, -2));
}

// The least easing that makes the motion safe, both overall and in its two end poses. Easing means
// dilating the polytope in form 1. In form 2 it means moving the start against `direction`, which
// is in the frame of the normals.
exact::Reach easing_needed(const exact::Scene& scene, const exact::Vector& direction) {
  if (scene.motion.form == Form::around_body) return exact::reach_of(scene);
  const auto rate = [&](std::size_t j) { return exact::dot(scene.faces[j].normal, direction); };
  return exact::reach_of(scene, {scene.faces.size(), rate});
}

// A direction that points roughly at one of the faces, so that moving along it ends in contact.
exact::Vector way_out(const List<exact::Face>& faces, gh::Random& random) {
  exact::Vector way = exact::scaled(random_direction(random), 0.5);
  const exact::Vector normal = faces[random.bits() % faces.size()].normal;
  for (std::size_t i = 0; i < 3; ++i) way[i] += normal[i];
  return exact::scaled(way, 1 / exact::length(way));
}

}  // namespace

exact::Motion MotionSource::unplaced(gh::Random& random) const {
  double widest = workload_ == Workload::step ? 0.5 : 2;
  double longest = workload_ == Workload::step ? 0.5 : 0.2;
  exact::Motion motion{.form = form_, .rv = random_rotation(random)};
  if (workload_ == Workload::edge) {
    widest = 3 * edge_factor(random);
    longest = 2 * edge_factor(random);
    if (form_ == Form::around_body && random.bits() % 2 == 0) motion.r0 = random_rotation(random);
  }
  motion.t0 = random_shift(0.1 * radius_, random);
  motion.dt = random_shift(longest * radius_, random);
  motion.gamma = static_cast<float>(std::tan(random.uniform(-widest, widest) / 2));
  return motion;
}

double MotionSource::edge_gap(const exact::Scene& scene, gh::Random& random) const {
  if (gap_ == EdgeGap::narrow) return radius_ * std::pow(10.0, random.uniform(-8, -2));
  return std::max(0.02 * radius_, 16 * exact::tolerance(exact::term_size(scene)));
}

double MotionSource::room(const Shapes& touching, gh::Random& random) const {
  // These are enough for every motion that starts at the origin.
  if (workload_ == Workload::arc) return 2.5 * radius_;
  if (workload_ == Workload::edge) return 4.5 * radius_;

  // The median dilation that a sample of motions needs. A large mesh gets a smaller sample.
  const std::size_t pairs = touching.bodies[0].size() * touching.polytopes[0].size();
  std::vector<double> needs(std::clamp<std::size_t>(10'000'000 / pairs, 15, 2000));
  for (double& need : needs) {
    const auto body = touching.bodies[random.bits() % touching.bodies.size()];
    const auto polytope = touching.polytopes[random.bits() % touching.polytopes.size()];
    need = exact::reach_of({body, polytope, unplaced(random)}).overall;
  }
  std::ranges::sort(needs);
  return needs[needs.size() / 2];
}

void MotionSource::draw(exact::Scene& scene, double room, gh::Random& random) const {
  exact::Motion& motion = scene.motion;
  if (workload_ == Workload::step || workload_ == Workload::swing) {
    motion = unplaced(random);
    motion.dilate = room;
    return;
  }

  // About one swing in ten reaches farthest in mid-motion. For some bodies none does, so the number
  // of attempts is limited.
  exact::Vector direction{};
  exact::Reach need{};
  for (int attempt = 0; attempt < 200; ++attempt) {
    motion = unplaced(random);
    if (form_ == Form::stored) {
      motion.t0 = {};
      direction = way_out(scene.faces, random);
    }
    need = easing_needed(scene, direction);
    if (workload_ == Workload::edge || need.overall - need.at_ends > 0.001 * radius_) break;
  }
  const double gap =
      workload_ == Workload::arc ? (need.overall - need.at_ends) / 2 : edge_gap(scene, random);
  const double easing = need.overall + (random.bits() % 2 == 0 ? gap : -gap);
  if (form_ == Form::stored) {
    motion.t0 = exact::times(motion.rv, exact::scaled(direction, -easing));
  } else {
    motion.dilate = easing;
  }
}

}  // namespace cert
