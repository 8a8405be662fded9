// Random motions, placed so that about half of them are safe.
#pragma once

#include "plugins/cert/scenes.hpp"

namespace cert {

class MotionSource {
 public:
  // `radius` is the largest distance of a vertex from the body's origin.
  MotionSource(Form form, Workload workload, double radius)
      : form_{form}, workload_{workload}, radius_{radius} {}

  // How far polytopes that touch their bodies must grow for this workload.
  double room(const Shapes& touching, gh::Random& random) const;

  // Fills in the scene's motion. In form 2 its faces already have the room.
  void draw(exact::Scene& scene, double room, gh::Random& random) const;

 private:
  exact::Motion unplaced(gh::Random& random) const;

  Form form_;
  Workload workload_;
  double radius_;
};

}  // namespace cert
