// The built-in body, and the face normals of the built-in polytopes.
#pragma once

#include "references/cert/scene.hpp"

namespace cert {

using references::List;
using references::cert::Vector;

// Unit vectors, spread evenly along a golden-angle spiral.
List<Vector> spiral_directions(std::size_t count);

List<Vector> axis_directions();

// Points on a rounded box of a robot link's size, in metres. All are vertices of their hull.
List<Vector> synthetic_link(std::size_t count);

}  // namespace cert
