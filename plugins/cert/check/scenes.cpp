#include "plugins/cert/check/scenes.hpp"

#include <fmt/format.h>

#include <utility>

#include "gpuharness/error.hpp"

namespace cert {
namespace {

// This accepts values that were typed with three digits, and is small compared with the safety
// margin in the tolerance.
constexpr double unit_slack = 0.01;

bool is_off(double value, double wanted) {
  return std::isfinite(value) && std::abs(value - wanted) > unit_slack;
}

exact::Matrix matrix_of(std::span<const float> rows, std::size_t i) {
  const std::size_t pitch = rows.size() / 9;
  const auto row = [&](std::size_t k) { return column_of(&rows[3 * k * pitch], pitch, i); };
  return {row(0), row(1), row(2)};
}

exact::Face face_of(const float* rows, std::size_t pitch, std::size_t i) {
  return {column_of(rows, pitch, i), rows[3 * pitch + i]};
}

template <class Entry, Entry (*entry_of)(const float*, std::size_t, std::size_t)>
List<List<Entry>> parts_in(const float* rows, std::size_t pitch, std::vector<Extent> parts) {
  const std::size_t count = parts.size();
  auto part = [rows, pitch, extents = std::move(parts)](std::size_t number) {
    const float* first = rows + extents[number].first;
    return List<Entry>{extents[number].count,
                       [first, pitch](std::size_t i) { return entry_of(first, pitch, i); }};
  };
  return {count, std::move(part)};
}

}  // namespace

List<List<exact::Vector>> bodies_in(std::span<const float> rows, std::vector<Extent> parts) {
  return parts_in<exact::Vector, column_of>(rows.data(), rows.size() / 3, std::move(parts));
}

List<List<exact::Face>> polytopes_in(std::span<const float> rows, std::vector<Extent> parts) {
  return parts_in<exact::Face, face_of>(rows.data(), rows.size() / 4, std::move(parts));
}

Scenes::Scenes(const CertOp& op, const gh::Reference& ref) : op_{op}, ref_{ref} {
  const auto read = [&](auto input) { return ref[input]; };
  shapes_.bodies = bodies_in(ref[op.vertices.rows], op.vertices.parts(read));
  std::vector<Extent> polytopes = op.faces.parts(read);
  check_normals(polytopes);
  shapes_.polytopes = polytopes_in(ref[op.faces.rows], std::move(polytopes));
  check_ids(op.vertices);
  check_ids(op.faces);
  check_rotations("rv", op.rv);
  if (op.form == Form::around_body) check_rotations("r0", op.r0);
}

exact::Scene Scenes::operator[](std::size_t query) const {
  exact::Motion motion{.form = op_.form,
                       .rv = matrix_of(ref_[op_.rv], query),
                       .t0 = column_of(ref_[op_.t0].data(), op_.queries, query),
                       .dt = column_of(ref_[op_.dt].data(), op_.queries, query),
                       .gamma = ref_[op_.gamma][query]};
  if (op_.form == Form::around_body) {
    motion.r0 = matrix_of(ref_[op_.r0], query);
    motion.dilate = ref_[op_.dilate][query];
  }
  const auto id = [&](const Pool& pool) { return pool.has_ids() ? ref_[pool.ids][query] : 0; };
  return {shapes_.bodies[id(op_.vertices)], shapes_.polytopes[id(op_.faces)], motion};
}

void Scenes::check_normals(const std::vector<Extent>& polytopes) const {
  const float* rows = ref_[op_.faces.rows].data();
  for (const auto& [first, count] : polytopes) {
    for (std::size_t i = first; i < first + count; ++i) {
      const double length = exact::length(column_of(rows, op_.faces.pitch, i));
      if (!is_off(length, 1)) continue;
      throw gh::BadInput{fmt::format(
          "the normal in faces[:, {}] has length {:.4g}. Divide the column by that length.", i,
          length)};
    }
  }
}

void Scenes::check_ids(const Pool& pool) const {
  for (std::size_t query = 0; query < pool.ids.count; ++query) {
    const std::int32_t id = ref_[pool.ids][query];
    if (id >= 0 && std::cmp_less(id, pool.planned.size())) continue;
    throw gh::BadInput{fmt::format("{}[{}] is {}, but the pool's ids run from 0 to {}.",
                                   pool.part_name, query, id, pool.planned.size() - 1)};
  }
}

void Scenes::check_rotations(const char* name, gh::Input<float> input) const {
  for (std::size_t query = 0; query < op_.queries; ++query) {
    const exact::Matrix m = matrix_of(ref_[input], query);
    for (std::size_t i = 0; i < 3; ++i) {
      if (is_off(exact::dot(m[i], m[i]), 1) || is_off(exact::dot(m[i], m[(i + 1) % 3]), 0)) {
        throw gh::BadInput{fmt::format(
            "{}[:, :, {}] is not a rotation: its rows must be orthonormal.", name, query)};
      }
    }
  }
}

}  // namespace cert
