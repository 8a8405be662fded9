// Fills the pools and the batch of motions.
#include <algorithm>
#include <limits>

#include "plugins/cert/operation/workloads.hpp"

namespace cert {
namespace {

void store_column(std::span<float> rows, std::size_t pitch, std::size_t i, const exact::Vector& v) {
  for (std::size_t row = 0; row < 3; ++row) rows[row * pitch + i] = static_cast<float>(v[row]);
}

// Calls visit(index in the pool, index in the whole shape) for each entry that the generator fills.
// The first part is the whole shape.
template <class Visit>
void for_each_entry(const Pool& pool, const Visit& visit) {
  for (std::size_t part = 0; part < pool.planned.size(); ++part) {
    const auto [first, count] = pool.planned[part];
    for (std::size_t i = 0; i < count; ++i) visit(first + i, i * (part + 1));
  }
}

// Unused entries are NaN, so that a kernel that reads one gets a wrong answer.
void store_pool(const gh::Inputs& in, const Pool& pool, const List<exact::Vector>& whole) {
  std::ranges::fill(in[pool.rows], std::numeric_limits<float>::quiet_NaN());
  for_each_entry(pool, [&](std::size_t at, std::size_t i) {
    store_column(in[pool.rows], pool.pitch, at, whole[i]);
  });
  for (std::size_t part = 0; pool.has_ids() && part < pool.planned.size(); ++part) {
    in[pool.ranges][2 * part] = static_cast<std::int32_t>(pool.planned[part].first);
    in[pool.ranges][2 * part + 1] = static_cast<std::int32_t>(pool.planned[part].count);
  }
}

// The offsets at which the faces of the whole polytope touch the whole body.
std::vector<double> touching_offsets(const Shapes& shapes) {
  const List<exact::Vector> body = shapes.bodies[0];
  const List<exact::Face> faces = shapes.polytopes[0];
  std::vector<double> offsets(faces.size(), -std::numeric_limits<double>::infinity());
  gh::parallel_for(faces.size(), [&](std::size_t j) {
    const exact::Vector normal = faces[j].normal;
    for (const exact::Vector& v : body) offsets[j] = std::max(offsets[j], exact::dot(normal, v));
  });
  return offsets;
}

// Moves the faces outward by the room that the workload needs, and returns that distance.
double place_faces(const CertOp& op, const gh::Inputs& in, const Shapes& shapes,
                   const MotionSource& source) {
  const std::vector<double> offsets = touching_offsets(shapes);
  const auto touching = [&](std::size_t part) {
    const auto face = [&offsets, part, stored = shapes.polytopes[part]](std::size_t i) {
      return exact::Face{stored[i].normal, offsets[i * (part + 1)]};
    };
    return List<exact::Face>{op.faces.planned[part].count, face};
  };
  gh::Random pilot = in.random(op.faces.rows);
  const double room = source.room({shapes.bodies, {shapes.polytopes.size(), touching}}, pilot);
  const std::span<float> row = in[op.faces.rows].last(op.faces.pitch);
  for_each_entry(op.faces, [&](std::size_t at, std::size_t i) {
    row[at] = static_cast<float>(offsets[i] + (op.form == Form::stored ? room : 0));
  });
  return room;
}

void store_motion(const CertOp& op, const gh::Inputs& in, std::size_t query,
                  const exact::Motion& motion) {
  const std::size_t pitch = op.queries;
  const bool has_all = op.form == Form::around_body;
  for (std::size_t row = 0; row < 3; ++row) {
    store_column(in[op.rv], pitch, 3 * row * pitch + query, motion.rv[row]);
    if (has_all) store_column(in[op.r0], pitch, 3 * row * pitch + query, motion.r0[row]);
  }
  store_column(in[op.t0], pitch, query, motion.t0);
  store_column(in[op.dt], pitch, query, motion.dt);
  in[op.gamma][query] = static_cast<float>(motion.gamma);
  if (has_all) in[op.dilate][query] = static_cast<float>(motion.dilate);
}

// Every third motion gets one non-finite value. The values cycle through all fields, and through
// NaN and both infinities.
void insert_non_finite(const CertOp& op, const gh::Inputs& in) {
  std::vector<float*> rows;
  for (const auto& input : {op.r0, op.rv, op.t0, op.dt, op.gamma, op.dilate}) {
    for (std::size_t i = 0; i < input.count; i += op.queries) rows.push_back(&in[input][i]);
  }
  constexpr std::array values{NAN, INFINITY, -INFINITY};
  for (std::size_t i = 0; 3 * i < op.queries; ++i) {
    rows[i % rows.size()][3 * i] = values[i / rows.size() % values.size()];
  }
}

// Many answers of `edge` are undecided, and either value passes there. So `edge` has one more input
// set, on which a single wrong answer fails the case. The other workloads need none.
EdgeGap gap_for(const CertOp& op, const gh::Inputs& in) {
  if (op.workload != Workload::edge || in.input_set() == gh::InputSet::declared) {
    return EdgeGap::narrow;
  }
  if (in.input_set() != gh::InputSet::spike) gh::Inputs::decline();
  return EdgeGap::wide;
}

}  // namespace

void generate(const CertOp& op, gh::Inputs& in) {
  const EdgeGap gap = gap_for(op, in);
  store_pool(in, op.vertices, op.geometry.vertices);
  store_pool(in, op.faces, op.geometry.normals);
  const Shapes shapes{bodies_in(in[op.vertices.rows], op.vertices.planned),
                      polytopes_in(in[op.faces.rows], op.faces.planned)};
  double radius = 0;
  for (const exact::Vector& v : shapes.bodies[0]) radius = std::max(radius, exact::length(v));
  const MotionSource source{op.form, op.workload, gap, radius};
  const double room = place_faces(op, in, shapes, source);

  // Placing a motion can be slow, so each thread takes few at a time.
  constexpr std::size_t grain = 16;
  gh::parallel_ranges(op.queries, grain, [&](std::size_t begin, std::size_t end) {
    gh::Random random = in.random(op.gamma, begin / grain << 24);
    for (std::size_t query = begin; query < end; ++query) {
      const auto pick = [&](const Pool& pool) -> std::size_t {
        if (!pool.has_ids()) return 0;
        return in[pool.ids][query] = static_cast<std::int32_t>(random.bits() % pool.planned.size());
      };
      exact::Scene scene{shapes.bodies[pick(op.vertices)], shapes.polytopes[pick(op.faces)], {}};
      source.draw(scene, room, random);
      store_motion(op, in, query, scene.motion);
    }
  });
  if (op.non_finite) insert_non_finite(op, in);
}

}  // namespace cert
