#include "references/cert/clearance.hpp"

#include <algorithm>
#include <limits>

namespace references::cert {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

double value_at(const Cubic& p, double s) { return p[0] + s * (p[1] + s * (p[2] + s * p[3])); }

// An upper bound on p over [0, 1]. A curve rises above its chord by at most bend s (1 - s), where 2
// bend is the largest -p'', and p'' is linear. The chord lies at least |rise| s (1 - s) below its
// higher end.
inline double chord_bound(const Cubic& p) {
  const auto positive_part = [](double x) { return (x + std::abs(x)) / 2; };
  const double bend = positive_part(-3 * p[3]) - p[2];
  const double rise = p[1] + p[2] + p[3];
  return p[0] + positive_part(rise) + positive_part(bend - std::abs(rise)) / 4;
}

// Visits the vertices in the axis frame, a block at a time, until `visit` returns false.
template <class Visit>
void in_axis_frame(const Scene& scene, const Visit& visit) {
  constexpr std::size_t block = 1024;
  std::vector<Vector> turned;
  for (std::size_t first = 0; first < scene.vertices.size(); first += block) {
    turned.resize(std::min(block, scene.vertices.size() - first));
    for (std::size_t i = 0; i < turned.size(); ++i) {
      turned[i] = times(scene.motion.rv, scene.vertices[first + i]);
    }
    if (!visit(turned)) return;
  }
}

// Gives p for each vertex u of the axis frame.
class AxisFace {
 public:
  AxisFace(const Motion& motion, const Face& face)
      : n_{axis_normal(motion, face)},
        e_{(motion.form == Form::stored ? dot(n_, motion.t0) : -motion.dilate) - face.offset},
        k_{dot(n_, motion.dt)},
        gamma_{motion.gamma} {}

  Cubic operator()(const Vector& u) const {
    const double a = n_[0] * u[0];
    const double b = n_[1] * u[1] + n_[2] * u[2];
    const double c = n_[2] * u[1] - n_[1] * u[2];
    return {a + e_ + b, k_ + 2 * gamma_ * c, gamma_ * gamma_ * (a + e_ - b), gamma_ * gamma_ * k_};
  }

 private:
  Vector n_;
  double e_;
  double k_;
  double gamma_;
};

// The larger of `level` and the maximum of p / w, where w = 1 + gamma^2 s^2. Dinkelbach's method:
// the ratio at the peak of p - level w is a higher level, and the levels converge superlinearly.
inline double raised_level(double level, const Cubic& p, double gamma_squared) {
  const auto excess = [&] { return Cubic{p[0] - level, p[1], p[2] - level * gamma_squared, p[3]}; };
  for (int step = 0; step < 20 && chord_bound(excess()) > 0; ++step) {
    const auto [value, s] = peak_of(excess());
    const double next = level + value / (1 + gamma_squared * s * s);
    if (next <= level) break;
    level = next;
  }
  return level;
}

}  // namespace

Peak peak_of(const Cubic& p) {
  const double root = std::sqrt(std::max(p[2] * p[2] - 3 * p[1] * p[3], 0.0));
  const double q = -(p[2] + std::copysign(root, p[2]));
  Peak peak{p[0], 0};
  // A division by zero gives an infinity or a NaN, which the range test rejects.
  for (const double s : {1.0, q / (3 * p[3]), p[1] / q}) {
    if (s > 0 && s <= 1 && value_at(p, s) > peak.value) peak = {value_at(p, s), s};
  }
  return peak;
}

Vector axis_normal(const Motion& motion, const Face& face) {
  return times(motion.rv,
               motion.form == Form::stored ? face.normal : times(motion.r0, face.normal));
}

std::vector<double> pair_maxima(const Scene& scene) {
  std::vector<double> maxima;
  maxima.reserve(scene.vertices.size() * scene.faces.size());
  for (const Vector& v : scene.vertices) {
    const Vector u = times(scene.motion.rv, v);
    for (const Face& face : scene.faces) {
      maxima.push_back(peak_of(AxisFace{scene.motion, face}(u)).value);
    }
  }
  return maxima;
}

double margin(const Scene& scene) { return -std::ranges::max(pair_maxima(scene)); }

double term_size(const Scene& scene) {
  const Motion& motion = scene.motion;
  // The terms are float32 values, so this sum is finite if and only if they all are.
  double sum = length(motion.t0);
  for (std::size_t row = 0; row < 3; ++row) {
    sum += dot(motion.rv[row], motion.rv[row]);
    if (motion.form == Form::around_body) sum += dot(motion.r0[row], motion.r0[row]);
  }
  double radius_squared = 0;
  for (const Vector& v : scene.vertices) {
    radius_squared = std::max(radius_squared, dot(v, v));
    sum += dot(v, v);
  }
  double offset = 0;
  for (const Face& face : scene.faces) {
    offset = std::max(offset, std::abs(face.offset));
    sum += dot(face.normal, face.normal) + face.offset;
  }
  if (!std::isfinite(sum)) return infinity;
  const double placing = motion.form == Form::stored ? length(motion.t0) : std::abs(motion.dilate);
  return (1 + motion.gamma * motion.gamma) *
         (std::sqrt(radius_squared) + length(motion.dt) + offset + placing);
}

Verdict verdict_on(double margin, double term_size) {
  if (!std::isfinite(term_size) || margin <= 0) return Verdict::unsafe;
  const bool is_clear = margin > 2 * tolerance(term_size) && fits_float(term_size);
  return is_clear ? Verdict::safe : Verdict::undecided;
}

Verdict verdict_on(const Scene& scene) {
  const double size = term_size(scene);
  if (!std::isfinite(size)) return Verdict::unsafe;
  double highest = -4 * tolerance(size);  // no pair below this can change the verdict
  in_axis_frame(scene, [&](std::span<const Vector> vertices) {
    for (const Face& face : scene.faces) {
      const AxisFace cubic_of{scene.motion, face};
      for (const Vector& u : vertices) {
        const Cubic p = cubic_of(u);
        if (chord_bound(p) <= highest) continue;
        highest = std::max(highest, peak_of(p).value);
        if (highest >= 0) return false;
      }
    }
    return true;
  });
  return verdict_on(-highest, size);
}

Reach reach_of(const Scene& scene, const List<double>& rates) {
  const double gamma_squared = scene.motion.gamma * scene.motion.gamma;
  const auto for_each_face = [&](const auto& visit) {
    in_axis_frame(scene, [&](std::span<const Vector> vertices) {
      for (std::size_t j = 0; j < scene.faces.size(); ++j) {
        const double rate = rates.empty() ? 1 : rates[j];
        if (rate > 0) visit(vertices, AxisFace{scene.motion, scene.faces[j]}, rate);
      }
      return true;
    });
  };

  double at_ends = -infinity;
  for_each_face([&](std::span<const Vector> vertices, const AxisFace& cubic_of, double rate) {
    double first = -infinity;
    double last = -infinity;
    for (const Vector& u : vertices) {
      const Cubic p = cubic_of(u);
      first = std::max(first, p[0]);
      last = std::max(last, p[0] + p[1] + p[2] + p[3]);
    }
    at_ends = std::max(at_ends, std::max(first, last / (1 + gamma_squared)) / rate);
  });

  double overall = at_ends;
  for_each_face([&](std::span<const Vector> vertices, const AxisFace& cubic_of, double rate) {
    double level = overall * rate;
    for (const Vector& u : vertices) level = raised_level(level, cubic_of(u), gamma_squared);
    overall = std::max(overall, level / rate);
  });
  return {at_ends, overall};
}

}  // namespace references::cert
