// Random motions, placed so that about half of them are safe.
#pragma once

#include "plugins/cert/check/scenes.hpp"

namespace cert {

// How near to contact the motions of `edge` come: `narrow` is within rounding error, and `wide` is
// far enough for the reference to decide every answer.
enum class EdgeGap : std::uint8_t { narrow, wide };

class MotionSource {
 public:
  // `radius` is the largest distance of a vertex from the body's origin.
  MotionSource(Form form, Workload workload, EdgeGap gap, double radius)
      : form_{form}, workload_{workload}, gap_{gap}, radius_{radius} {}

  // How far polytopes that touch their bodies must grow for this workload.
  double room(const Shapes& touching, gh::Random& random) const;

  // Generates the scene's motion. In form 2, the faces have already been moved out by `room`.
  void draw(exact::Scene& scene, double room, gh::Random& random) const;

 private:
  exact::Motion unplaced(gh::Random& random) const;
  double edge_gap(const exact::Scene& scene, gh::Random& random) const;

  Form form_;
  Workload workload_;
  EdgeGap gap_;
  double radius_;
};

}  // namespace cert
