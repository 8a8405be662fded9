#include "plugins/cert/operation/operations.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <utility>

#include "gpuharness/error.hpp"
#include "plugins/cert/common/pair.hpp"
#include "plugins/cert/common/support_map.hpp"
#include "plugins/cert/io/mesh.hpp"
#include "plugins/cert/operation/shapes.hpp"

namespace cert {
namespace {

enum class Normals : std::uint8_t { spiral, axes, mesh };

constexpr std::int64_t max_entries = 1 << 24;

Geometry chosen_geometry(gh::Problem& p) {
  const std::string file = p.path("mesh", "the body, as an STL, OBJ, PLY or DAE file");
  const std::size_t vertices =
      p.size("vertices", 152, "the number of vertices of the built-in body, used without a mesh",
             {1, max_entries});
  const std::size_t faces =
      p.size("faces", 32, "the number of faces of the polytope", {1, max_entries});
  const auto normals =
      p.choice<Normals>("normals", {"spiral", "axes", "mesh"},
                        "the face normals: spread evenly, the six axes, or the mesh's own");
  if (!file.empty() && p.given("vertices")) {
    throw gh::BadInput{R"(the mesh gives the vertices: leave out "mesh" or "vertices".)", "mesh"};
  }
  if (normals != Normals::spiral && p.given("faces")) {
    throw gh::BadInput{R"(these normals give the faces: leave out "normals" or "faces".)",
                       "normals"};
  }

  Geometry geometry{synthetic_link(vertices), {}};
  if (!file.empty()) {
    Mesh read = read_mesh(file);
    geometry = {List<Vector>::owning(std::move(read.vertices)),
                List<Vector>::owning(std::move(read.normals))};
  }
  if (normals == Normals::spiral) geometry.normals = spiral_directions(faces);
  if (normals == Normals::axes) geometry.normals = axis_directions();
  if (geometry.normals.empty()) {
    throw gh::BadInput{R"(these normals need a "mesh" with a triangle of some area.)", "normals"};
  }
  if (geometry.vertices.size() * geometry.normals.size() >= std::size_t{1} << 31) {
    throw gh::BadInput{fmt::format("{} vertices and {} faces make 2^31 pairs or more. Use fewer.",
                                   geometry.vertices.size(), geometry.normals.size()),
                       "faces"};
  }
  return geometry;
}

Pool planned_pool(const char* part_name, std::size_t parts, std::size_t first, std::size_t entries,
                  std::size_t padding) {
  Pool pool{part_name, {}, 0, {}, {}, {}};
  for (std::size_t i = 0; i < parts; ++i) {
    pool.planned.push_back({first, gh::ceil_div(entries, i + 1)});
    first += pool.planned.back().count;
  }
  pool.pitch = first + padding;
  return pool;
}

std::string ranges_name(const Pool& pool) { return std::string{pool.part_name} + "_ranges"; }

void declare_ids(gh::Problem& p, Pool& pool, std::size_t queries) {
  if (!pool.has_ids()) return;
  pool.ranges = p.input<std::int32_t>(ranges_name(pool).c_str(), {pool.planned.size(), 2},
                                      {.constant = true});
  pool.ids = p.input<std::int32_t>(pool.part_name, queries);
}

double mean_count(const Pool& pool) {
  const std::size_t end = pool.planned.back().first + pool.planned.back().count;
  return static_cast<double>(end - pool.planned.front().first) /
         static_cast<double>(pool.planned.size());
}

// The nominal work of a pair is the 24 flops of its four Bernstein coefficients.
gh::Work work_of(const CertOp& op, const std::vector<gh::Input<>>& inputs) {
  std::size_t words = op.safe.count + op.flags.count + op.debug.count;
  for (const gh::Input<>& input : inputs) words += input.count;
  const double pairs = mean_count(op.vertices) * mean_count(op.faces);
  return {.bytes = 4 * words,
          .flops = static_cast<std::uint64_t>(24 * pairs) * op.queries,
          .items = op.queries,
          .nominal = !op.has_debug};
}

// A set-up may keep a packed copy of the pool, and there are up to four copies of its list of
// parts.
std::uint64_t pool_bytes(const Pool& pool) {
  return sizeof(Vec4) * pool.pitch + 4 * sizeof(Extent) * pool.planned.size();
}

// The generator keeps each face's offset in double. For the debug flags, each thread keeps the
// maximum of every pair. A set-up builds a support map for each body.
std::uint64_t working_bytes(const CertOp& op) {
  const std::size_t threads = std::min<std::size_t>(omp_get_max_threads(), op.queries);
  const std::size_t maxima = op.has_debug ? threads * op.max_pairs() : 0;
  return pool_bytes(op.vertices) + pool_bytes(op.faces) +
         sizeof(double) * (op.faces.largest() + maxima) +
         sizeof(Vec4) * map_cells * op.vertices.planned.size();
}

}  // namespace

std::vector<Extent> Pool::checked(std::span<const std::int32_t> given) const {
  std::vector<Extent> extents;
  for (std::size_t i = 0; i < planned.size(); ++i) {
    const std::int64_t first = given[2 * i];
    const std::int64_t count = given[2 * i + 1];
    if (first < 0 || count < 1 || std::cmp_greater(count, largest()) ||
        std::cmp_greater(first + count, pitch)) {
      throw gh::BadInput{fmt::format(
          "{}_ranges[{}] has {} entries from {} on. It needs 1 to {}, within the pool of {}.",
          part_name, i, count, first, largest(), pitch)};
    }
    extents.push_back({static_cast<std::size_t>(first), static_cast<std::size_t>(count)});
  }
  return extents;
}

CertOp::CertOp(gh::Problem& p, const char* kernel_name, Form which_form, bool is_debug)
    : name{kernel_name},
      form{which_form},
      has_debug{is_debug},
      geometry{chosen_geometry(p)},
      queries{p.size("queries", is_debug ? 256 : 1 << 20, "the number of motions", {0, 1 << 30})},
      workload{p.choice<Workload>("workload", {"step", "swing", "arc", "edge"},
                                  "short moves, wide turns, failures mid-motion, near contact")},
      non_finite{p.boolean("non_finite", false, "a NaN or infinity in every third motion")} {
  const std::size_t bodies =
      p.size("bodies", 1, "the number of bodies in the pool of vertices", {1, 1024});
  const std::size_t polytopes =
      p.size("polytopes", 1, "the number of polytopes in the pool of faces", {1, 1 << 20});
  const auto unused = [&](const char* parameter, const char* help) {
    return p.size(parameter, 0, help, {0, max_entries});
  };
  const std::size_t first_vertex = unused("first_vertex", "unused entries before the first body");
  const std::size_t first_face = unused("first_face", "unused entries before the first polytope");
  const std::size_t padding = unused("padding", "unused entries at the end of each pool's rows");
  vertices = planned_pool("body", bodies, first_vertex, geometry.vertices.size(), padding);
  faces = planned_pool("polytope", polytopes, first_face, geometry.normals.size(), padding);

  vertices.rows = p.input<float>("vertices", {3, vertices.pitch}, {.constant = true});
  faces.rows = p.input<float>("faces", {4, faces.pitch}, {.constant = true});
  if (form == Form::around_body) r0 = p.input<float>("r0", {3, 3, queries});
  rv = p.input<float>("rv", {3, 3, queries});
  t0 = p.input<float>("t0", {3, queries});
  dt = p.input<float>("dt", {3, queries});
  gamma = p.input<float>("gamma", queries);
  if (form == Form::around_body) dilate = p.input<float>("dilate", queries);
  declare_ids(p, vertices, queries);
  declare_ids(p, faces, queries);

  safe = p.output<std::int32_t>("safe", queries);
  if (has_debug) {
    flags = p.output<std::int32_t>("flags", {queries, max_pairs()});
    debug = p.output<float>("debug", {queries, recorded_pairs, record_floats});
  }
  p.work(work_of(*this, p.inputs()));
  p.working_memory(working_bytes(*this));
}

}  // namespace cert
