// The clearance between a moving body and a polytope's faces, and the answer that it requires.
#pragma once

#include <vector>

#include "references/cert/scene.hpp"

namespace references::cert {

// The coefficients of 1, s, s^2 and s^3.
using Cubic = std::array<double, 4>;

struct Peak {
  double value;
  double s;
};

// The maximum over [0, 1].
Peak peak_of(const Cubic& p);

// The face's normal in the axis frame.
Vector axis_normal(const Motion& motion, const Face& face);

// For each pair, face index fastest: the maximum of p, which is (1 + gamma^2 s^2) times the
// vertex's distance beyond the face.
std::vector<double> pair_maxima(const Scene& scene);

// Minus the largest of the pair maxima. The motion is safe if and only if this is positive.
double margin(const Scene& scene);

// (1 + gamma^2) S, which bounds the terms of p. Not finite if an input is not.
double term_size(const Scene& scene);

// E, a first-order bound on the error of p in float32. It counts 42 roundings of terms of this
// size, rounded up to 64.
inline double tolerance(double term_size) { return 64 * 0x1p-24 * term_size; }

// Beyond these sizes, the square of a term may overflow or vanish in float32.
inline bool fits_float(double term_size) { return term_size > 0x1p-30 && term_size < 0x1p59; }

enum class Verdict : std::uint8_t { unsafe, undecided, safe };

Verdict verdict_on(double margin, double term_size);

// Equal to verdict_on(margin(scene), term_size(scene)), but faster.
Verdict verdict_on(const Scene& scene);

// The greatest distance of a vertex beyond a face. Negative if all stay inside.
struct Reach {
  double at_ends;  // in the two end poses
  double overall;
};

// If `rates` is given, each face's distances are divided by its rate, and faces whose rate is not
// positive are skipped.
Reach reach_of(const Scene& scene, const List<double>& rates = {});

}  // namespace references::cert
