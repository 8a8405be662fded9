#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <numeric>
#include <random>

#include "plugins/cert/operation/shapes.hpp"
#include "references/cert/clearance.hpp"
#include "references/cert/record.hpp"

namespace references::cert {
BOOST_AUTO_TEST_SUITE(reference)

Matrix turn_about(std::size_t axis, double angle) {
  const std::size_t i = (axis + 1) % 3;
  const std::size_t j = (axis + 2) % 3;
  Matrix m = identity;
  m[i][i] = m[j][j] = std::cos(angle);
  m[j][i] = std::sin(angle);
  m[i][j] = -m[j][i];
  return m;
}

Matrix product(const Matrix& a, const Matrix& b) {
  Matrix c{};
  for (std::size_t i = 0; i < 27; ++i) c[i / 9][i / 3 % 3] += a[i / 9][i % 3] * b[i % 3][i / 3 % 3];
  return c;
}

// Wide swings of a small body in both forms, of which some are safe.
struct Swings {
  Swings() {
    for (const Vector& vertex : ::cert::synthetic_link(5)) vertices.push_back(vertex);
    for (const Vector& normal : ::cert::spiral_directions(7)) faces.push_back({normal, 0.15});
    std::mt19937 engine{1};
    const auto any = [&](double most) {
      return std::uniform_real_distribution{-most, most}(engine);
    };
    const auto rotation = [&] {
      const Vector angles{any(3), any(3), any(3)};
      return product(turn_about(0, angles[0]),
                     product(turn_about(1, angles[1]), turn_about(2, angles[2])));
    };
    for (int i = 0; i < 40; ++i) {
      scenes.push_back({vertices,
                        faces,
                        {i % 2 == 0 ? Form::stored : Form::around_body,
                         rotation(),
                         rotation(),
                         {any(0.01), any(0.01), any(0.01)},
                         {any(0.05), any(0.05), any(0.05)},
                         std::tan(any(1.5)),
                         any(0.02)}});
    }
  }
  std::vector<Vector> vertices;
  std::vector<Face> faces;
  std::vector<Scene> scenes;
};

// The farthest that a vertex is beyond a face at s, by sines and cosines.
double distance_at(const Scene& scene, double s) {
  const Motion& m = scene.motion;
  const Matrix pose = product(turn_about(0, 2 * std::atan(m.gamma * s)), m.rv);
  double farthest = -1e9;
  for (const Face& face : scene.faces) {
    const bool is_stored = m.form == Form::stored;
    const Vector n = times(is_stored ? m.rv : product(m.rv, m.r0), face.normal);
    const double d = is_stored ? face.offset : face.offset + m.dilate + dot(n, m.t0);
    for (const Vector& v : scene.vertices) {
      farthest = std::max(farthest, dot(n, times(pose, v)) + dot(n, m.t0) + s * dot(n, m.dt) - d);
    }
  }
  return farthest;
}

BOOST_FIXTURE_TEST_CASE(sampled_poses_come_close_to_the_maxima_and_never_pass_them, Swings) {
  for (const Scene& scene : scenes) {
    double weighted = -1e9;
    double plain = -1e9;
    for (int i = 0; i <= 256; ++i) {
      const double s = i / 256.0;
      const double distance = distance_at(scene, s);
      weighted = std::max(weighted, (1 + std::pow(scene.motion.gamma * s, 2)) * distance);
      plain = std::max(plain, distance);
    }
    // Between samples h apart, a curve rises by at most h^2 / 8 times its second derivative.
    const double between = term_size(scene) / (256 * 256);
    BOOST_TEST(weighted <= -margin(scene) + 1e-15 * term_size(scene));
    BOOST_TEST(weighted >= -margin(scene) - between);

    const auto [at_ends, overall] = reach_of(scene);
    BOOST_TEST(plain <= overall + 1e-15);
    BOOST_TEST(plain >= overall - between);
    BOOST_TEST(std::abs(at_ends - std::max(distance_at(scene, 0), distance_at(scene, 1))) < 1e-15);
  }
}

BOOST_FIXTURE_TEST_CASE(the_margin_has_the_symmetries_of_the_motion, Swings) {
  for (const Scene& scene : scenes) {
    const auto expect_same = [&](const Scene& other) {
      BOOST_TEST(std::abs(margin(other) - margin(scene)) < 1e-15 * term_size(scene));
    };
    const auto reframed = [&](const Matrix& frame, double sign) {
      Scene other = scene;
      Motion& m = other.motion;
      m = {m.form,         m.r0,    product(frame, m.rv), times(frame, m.t0), times(frame, m.dt),
           sign * m.gamma, m.dilate};
      return other;
    };
    expect_same(reframed(turn_about(0, 0.7), 1));
    expect_same(reframed({{{-1, 0, 0}, {0, -1, 0}, {0, 0, 1}}}, -1));

    std::vector<Vector> more = vertices;
    Vector& inner = more.emplace_back();
    for (std::size_t k = 0; k < 3; ++k) inner[k] = (more[0][k] + more[2][k] + more[4][k]) / 3;
    expect_same({more, faces, scene.motion});
  }
}

BOOST_FIXTURE_TEST_CASE(the_forms_agree_where_they_ask_the_same, Swings) {
  for (const Scene& scene : scenes) {
    const Motion& m = scene.motion;
    std::vector<Face> grown = faces;
    for (Face& face : grown) face.offset += m.dilate;
    const Motion first{Form::around_body, identity, m.rv, m.t0, m.dt, m.gamma, m.dilate};
    const Motion second{Form::stored, m.r0, m.rv, {}, m.dt, m.gamma, 99};
    BOOST_TEST(std::abs(margin({vertices, faces, first}) - margin({vertices, grown, second})) <
               1e-15 * term_size(scene));
  }
}

BOOST_FIXTURE_TEST_CASE(skipping_pairs_changes_no_verdict, Swings) {
  std::array<int, 3> seen{};
  for (Scene scene : scenes) {
    scene.motion.form = Form::around_body;
    scene.motion.dilate += reach_of(scene).overall;
    for (const double step : {-1e-3, 0.999e-3, 1.1e-6, 1e-6, 1e-5, 0.1}) {
      scene.motion.dilate += step;
      const Verdict verdict = verdict_on(margin(scene), term_size(scene));
      BOOST_TEST((verdict_on(scene) == verdict));
      ++seen.at(static_cast<std::size_t>(verdict));
    }
  }
  BOOST_TEST(std::ranges::min(seen) >= 40);
}

// The other vertices lie at the origin, so one far down the list decides alone.
BOOST_AUTO_TEST_CASE(any_vertex_of_a_large_body_can_decide) {
  const std::array<Face, 1> lid{{{{0, 0, 1}, 0.875}}};
  const Motion swing{.form = Form::stored, .gamma = 2};
  for (const std::size_t outermost : {0, 1023, 1024, 2048, 2499}) {
    std::vector<Vector> body(2500);
    BOOST_TEST((verdict_on({body, lid, swing}) == Verdict::safe));
    body[outermost] = {0, 1, 0};
    BOOST_TEST((verdict_on({body, lid, swing}) == Verdict::unsafe));
    // It ends at the height sin(2 atan 2) = 0.8, having passed the top of its circle.
    const auto [at_ends, overall] = reach_of({body, lid, swing});
    BOOST_TEST(std::abs(at_ends - (0.8 - 0.875)) < 1e-15);
    BOOST_TEST(std::abs(overall - (1 - 0.875)) < 1e-12);
  }
}

BOOST_AUTO_TEST_CASE(the_verdict_turns_at_zero_and_at_two_tolerances) {
  BOOST_TEST((verdict_on(0, 1) == Verdict::unsafe));
  BOOST_TEST((verdict_on(1e-300, 1) == Verdict::undecided));
  BOOST_TEST((verdict_on(0x1p-17, 1) == Verdict::undecided));
  BOOST_TEST((verdict_on(0x1.0001p-17, 1) == Verdict::safe));
  BOOST_TEST((verdict_on(1, NAN) == Verdict::unsafe));
}

// p = -d0 + 4 s - 4 d0 s^2, with both end poses inside.
BOOST_AUTO_TEST_CASE(a_point_on_a_circle_has_the_closed_form, *boost::unit_test::tolerance(1e-8)) {
  const std::array<Vector, 1> point{{{0, 1, 0}}};
  const auto margin_under = [&](double d0, double rise) {
    const std::array<Face, 1> lid{{{{0, 0, 1}, d0}}};
    return margin({point, lid, {.form = Form::stored, .dt = {0, 0, rise}, .gamma = 2}});
  };
  BOOST_TEST(margin_under(7.0 / 8, 0) == -15.0 / 56);
  BOOST_TEST(margin_under(9.0 / 8, 0) == 17.0 / 72);
  BOOST_TEST(margin_under(9.0 / 8, 0.25) == -0.0214515486);
  BOOST_TEST(peak_of({-7.0 / 8, 4, -3.5, 0}).s == 4.0 / 7);
}

// The sums expose a transposed matrix or a wrong sign.
BOOST_AUTO_TEST_CASE(a_worked_example_fixes_the_conventions, *boost::unit_test::tolerance(1e-9)) {
  const std::vector<Vector> vertices{{1, .5, 0}, {-.5, .75, .25}, {0, -1, .5}, {.25, 0, -.75}};
  const std::vector<Face> faces{{{1, 0, 0}, 1.25}, {{0, 1, 0}, 1.25},  {{0, 0, 1}, 1.25},
                                {{-1, 0, 0}, 1},   {{0, -1, 0}, 1.25}, {{0, 0, -1}, 1.5}};
  Scene scene{vertices,
              faces,
              {.r0 = {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}},
               .rv = {{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}}},
               .t0 = {.125, -.25, .375},
               .dt = {.25, -.125, .25},
               .gamma = .5,
               .dilate = .125}};
  const auto expect_sum = [&](double sum) {
    const std::vector<double> maxima = pair_maxima(scene);
    BOOST_TEST(std::accumulate(maxima.begin(), maxima.end(), 0.0) == sum);
    double from_records = 0;
    for (std::size_t pair = 0; pair < 24; ++pair) {
      const auto r = debug_record(scene.motion, vertices[pair / 6], faces[pair % 6]);
      BOOST_TEST_REQUIRE(r.size() == 70U);
      from_records += peak_of({r[66].value, r[67].value, r[68].value, r[69].value}).value;
    }
    BOOST_TEST(from_records == sum);
  };
  BOOST_TEST(margin(scene) == 0.125);
  BOOST_TEST(pair_maxima(scene)[15] == -0.125);
  expect_sum(-30.7355674611);

  scene.motion.form = Form::stored;
  BOOST_TEST(margin(scene) == -0.1596249081);
  BOOST_TEST(pair_maxima(scene)[0] == 0.1596249081);
  BOOST_TEST(std::ranges::count_if(pair_maxima(scene), [](double p) { return p >= 0; }) == 1);
  expect_sum(-27.2278665487);
}

BOOST_FIXTURE_TEST_CASE(the_debug_record_holds_the_pose_and_the_path, Swings) {
  constexpr double s = 0.6;
  for (const Scene& scene : scenes) {
    const Motion& m = scene.motion;
    const std::vector<Field> record = debug_record(m, vertices[1], faces[2]);
    const auto over_w = [&](std::size_t first, std::size_t count) {
      double sum = 0;
      for (std::size_t i = count; i-- > 0;) sum = sum * s + record[first + i].value;
      return sum / (1 + m.gamma * m.gamma * s * s);
    };
    const auto expect_near = [](double a, double b) { BOOST_TEST(std::abs(a - b) < 1e-14); };
    const Matrix pose = product(turn_about(0, 2 * std::atan(m.gamma * s)), m.rv);
    double distance = record[65].value;
    for (std::size_t row = 0; row < 3; ++row) {
      const double shift = m.t0[row] + s * m.dt[row];
      for (std::size_t k = 0; k < 3; ++k) expect_near(over_w(13 * row + 3 * k, 3), pose[row][k]);
      expect_near(over_w(13 * row + 9, 4), shift);
      expect_near(over_w(39 + 4 * row, 4), dot(pose[row], vertices[1]) + shift);
      distance += record[62 + row].value * over_w(39 + 4 * row, 4);
    }
    expect_near(over_w(51, 4), 1);
    expect_near(over_w(66, 4), distance);
    expect_near(
        distance,
        distance_at({std::array<Vector, 1>{vertices[1]}, std::array<Face, 1>{faces[2]}, m}, s));
  }
}

BOOST_AUTO_TEST_SUITE_END()
}  // namespace references::cert
