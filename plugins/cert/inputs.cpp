// Fills the pools and the batch of motions.
#include <algorithm>
#include <limits>

#include "plugins/cert/workloads.hpp"

namespace cert {
namespace {

template <class T>
std::vector<std::vector<T>> parts_of(const std::vector<T>& whole, const Pool& pool) {
  std::vector<std::vector<T>> parts(pool.planned.size());
  for (std::size_t part = 0; part < parts.size(); ++part) {
    for (std::size_t i = 0; i < whole.size(); i += part + 1) parts[part].push_back(whole[i]);
  }
  return parts;
}

// Each face touches the whole body.
Shapes touching_shapes(const Check& check) {
  std::vector<exact::Vector> vertices = check.mesh.vertices;
  for (exact::Vector& v : vertices) v = rounded(v);
  std::vector<exact::Face> faces(check.mesh.normals.size());
  gh::parallel_for(faces.size(), [&](std::size_t j) {
    const exact::Vector normal = rounded(check.mesh.normals[j]);
    const auto extent = [&](const exact::Vector& v) { return exact::dot(normal, v); };
    faces[j] = {normal, extent(std::ranges::max(vertices, {}, extent))};
  });
  return {parts_of(vertices, check.vertices), parts_of(faces, check.faces)};
}

void store_column(std::span<float> rows, std::size_t pitch, std::size_t i, const exact::Vector& v) {
  for (std::size_t row = 0; row < 3; ++row) rows[row * pitch + i] = static_cast<float>(v[row]);
}

// Unused entries are NaN, so that reading one spoils the answer.
template <class Store>
void store_pool(const gh::Inputs& in, const Pool& pool, const Store& store) {
  std::ranges::fill(in[pool.rows], std::numeric_limits<float>::quiet_NaN());
  for (std::size_t part = 0; part < pool.planned.size(); ++part) {
    const auto [first, count] = pool.planned[part];
    for (std::size_t i = 0; i < count; ++i) store(in[pool.rows], first + i, part, i);
    if (!pool.has_ids()) continue;
    in[pool.ranges][2 * part] = static_cast<std::int32_t>(first);
    in[pool.ranges][2 * part + 1] = static_cast<std::int32_t>(count);
  }
}

void store_shapes(const Check& check, const gh::Inputs& in, const Shapes& shapes) {
  store_pool(in, check.vertices, [&](auto rows, std::size_t at, std::size_t body, std::size_t i) {
    store_column(rows, check.vertices.pitch, at, shapes.bodies[body][i]);
  });
  store_pool(in, check.faces, [&](auto rows, std::size_t at, std::size_t polytope, std::size_t i) {
    const exact::Face& face = shapes.polytopes[polytope][i];
    store_column(rows, check.faces.pitch, at, face.normal);
    rows[3 * check.faces.pitch + at] = static_cast<float>(face.offset);
  });
}

void store_motion(const Check& check, const gh::Inputs& in, std::size_t query,
                  const exact::Motion& motion) {
  const std::size_t pitch = check.queries;
  const bool has_all = check.form == Form::around_body;
  for (std::size_t row = 0; row < 3; ++row) {
    store_column(in[check.rv], pitch, 3 * row * pitch + query, motion.rv[row]);
    if (has_all) store_column(in[check.r0], pitch, 3 * row * pitch + query, motion.r0[row]);
  }
  store_column(in[check.t0], pitch, query, motion.t0);
  store_column(in[check.dt], pitch, query, motion.dt);
  in[check.gamma][query] = static_cast<float>(motion.gamma);
  if (has_all) in[check.dilate][query] = static_cast<float>(motion.dilate);
}

// Every third motion gets one value, which goes through all fields and all three kinds in turn.
void spoil(const Check& check, const gh::Inputs& in) {
  std::vector<float*> rows;
  for (const auto& input : {check.r0, check.rv, check.t0, check.dt, check.gamma, check.dilate}) {
    for (std::size_t i = 0; i < input.count; i += check.queries) rows.push_back(&in[input][i]);
  }
  constexpr std::array values{NAN, INFINITY, -INFINITY};
  for (std::size_t i = 0; 3 * i < check.queries; ++i) {
    rows[i % rows.size()][3 * i] = values[i / rows.size() % values.size()];
  }
}

}  // namespace

void generate(const Check& check, gh::Inputs& in) {
  Shapes shapes = touching_shapes(check);
  const double radius = exact::length(std::ranges::max(shapes.bodies[0], {}, exact::length));
  const MotionSource source{check.form, check.workload, radius};
  gh::Random pilot = in.random(check.faces.rows);
  const double room = source.room(shapes, pilot);
  for (auto& polytope : shapes.polytopes) {
    for (exact::Face& face : polytope) {
      face.offset = static_cast<float>(face.offset + (check.form == Form::stored ? room : 0));
    }
  }
  store_shapes(check, in, shapes);

  // Placing a motion can be costly, so the ranges are short.
  constexpr std::size_t grain = 16;
  gh::parallel_ranges(check.queries, grain, [&](std::size_t begin, std::size_t end) {
    gh::Random random = in.random(check.gamma, begin / grain << 24);
    for (std::size_t query = begin; query < end; ++query) {
      const auto pick = [&](const Pool& pool) -> std::size_t {
        if (!pool.has_ids()) return 0;
        return in[pool.ids][query] = static_cast<std::int32_t>(random.bits() % pool.planned.size());
      };
      exact::Scene scene{
          shapes.bodies[pick(check.vertices)], shapes.polytopes[pick(check.faces)], {}};
      source.draw(scene, room, random);
      store_motion(check, in, query, scene.motion);
    }
  });
  if (check.non_finite) spoil(check, in);
}

}  // namespace cert
