#include "plugins/cert/scenes.hpp"

#include <fmt/format.h>

#include <utility>

#include "gpuharness/error.hpp"

namespace cert {
namespace {

// Wide enough for values typed with three digits, and small beside the slack in the tolerance.
constexpr double unit_slack = 0.01;

bool is_off(double value, double wanted) {
  return std::isfinite(value) && std::abs(value - wanted) > unit_slack;
}

exact::Vector column_of(std::span<const float> rows, std::size_t pitch, std::size_t i) {
  return {rows[i], rows[pitch + i], rows[2 * pitch + i]};
}

exact::Matrix matrix_of(std::span<const float> rows, std::size_t i) {
  const std::size_t pitch = rows.size() / 9;
  return {column_of(rows, pitch, i), column_of(rows, pitch, 3 * pitch + i),
          column_of(rows, pitch, 6 * pitch + i)};
}

exact::Face face_of(std::span<const float> rows, std::size_t pitch, std::size_t i) {
  const exact::Vector normal = column_of(rows, pitch, i);
  if (is_off(exact::length(normal), 1)) {
    throw gh::BadInput{fmt::format(
        "the normal in faces[:, {}] has length {:.4g}. Divide the column by that length.", i,
        exact::length(normal))};
  }
  return {normal, rows[3 * pitch + i]};
}

}  // namespace

Scenes::Scenes(const Check& check, const gh::Reference& ref) : check_{check}, ref_{ref} {
  const auto read = [&](auto input) { return ref[input]; };
  for (const auto& [first, count] : check.vertices.parts(read)) {
    auto& body = shapes_.bodies.emplace_back();
    for (std::size_t i = first; i < first + count; ++i) {
      body.push_back(column_of(ref[check.vertices.rows], check.vertices.pitch, i));
    }
  }
  for (const auto& [first, count] : check.faces.parts(read)) {
    auto& polytope = shapes_.polytopes.emplace_back();
    for (std::size_t i = first; i < first + count; ++i) {
      polytope.push_back(face_of(ref[check.faces.rows], check.faces.pitch, i));
    }
  }
  check_ids(check.vertices);
  check_ids(check.faces);
  check_rotations("rv", check.rv);
  if (check.form == Form::around_body) check_rotations("r0", check.r0);
}

exact::Scene Scenes::operator[](std::size_t query) const {
  exact::Motion motion{.form = check_.form,
                       .rv = matrix_of(ref_[check_.rv], query),
                       .t0 = column_of(ref_[check_.t0], check_.queries, query),
                       .dt = column_of(ref_[check_.dt], check_.queries, query),
                       .gamma = ref_[check_.gamma][query]};
  if (check_.form == Form::around_body) {
    motion.r0 = matrix_of(ref_[check_.r0], query);
    motion.dilate = ref_[check_.dilate][query];
  }
  const auto id = [&](const Pool& pool) { return pool.has_ids() ? ref_[pool.ids][query] : 0; };
  return {shapes_.bodies[id(check_.vertices)], shapes_.polytopes[id(check_.faces)], motion};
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
  for (std::size_t query = 0; query < check_.queries; ++query) {
    const exact::Matrix m = matrix_of(ref_[input], query);
    for (std::size_t i = 0; i < 3; ++i) {
      if (is_off(exact::dot(m[i], m[i]), 1) || is_off(exact::dot(m[i], m[(i + 1) % 3]), 0)) {
        throw gh::BadInput{
            fmt::format("{}[:, :, {}] is no rotation: its rows must be orthonormal.", name, query)};
      }
    }
  }
}

}  // namespace cert
