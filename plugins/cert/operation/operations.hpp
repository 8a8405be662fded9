// The four operations: their parameters and buffers.
#pragma once

#include <cstdint>
#include <vector>

#include "gpuharness/inputs.hpp"
#include "gpuharness/problem.hpp"
#include "gpuharness/reference.hpp"
#include "references/cert/scene.hpp"

namespace cert {

using references::List;
using references::cert::Form;

enum class Workload : std::uint8_t { step, swing, arc, edge };

// The whole shapes, from which the generator makes the parts of the pools.
struct Geometry {
  List<references::cert::Vector> vertices;  // of the body
  List<references::cert::Vector> normals;   // of the polytope
};

struct Extent {
  std::size_t first;
  std::size_t count;
};

// The vertices of all bodies, or the faces of all polytopes, in rows of `pitch` floats. Each body
// or polytope is one part.
struct Pool {
  const char* part_name;
  // The parts that the generator fills. Part i has every (i + 1)th entry of the whole shape.
  std::vector<Extent> planned;
  std::size_t pitch;
  gh::Input<float> rows;
  gh::Input<std::int32_t> ranges;  // `ranges` and `ids` exist only if there are several parts
  gh::Input<std::int32_t> ids;

  [[nodiscard]] bool has_ids() const { return planned.size() > 1; }
  [[nodiscard]] std::size_t largest() const { return planned.front().count; }

  // The parts that the kernels see. `read` gives an input's elements.
  template <class Read>
  [[nodiscard]] std::vector<Extent> parts(const Read& read) const {
    return has_ids() ? checked(read(ranges)) : planned;
  }

  [[nodiscard]] std::vector<Extent> checked(std::span<const std::int32_t> given) const;
};

struct CertOp {
  CertOp(gh::Problem& p, const char* kernel_name, Form which_form, bool is_debug);

  // The row length of `flags`.
  [[nodiscard]] std::size_t max_pairs() const { return vertices.largest() * faces.largest(); }

  const char* name;
  Form form;
  bool has_debug;
  Geometry geometry;
  std::size_t queries;
  Workload workload;
  bool non_finite;

  Pool vertices;
  Pool faces;
  gh::Input<float> r0, rv, t0, dt, gamma, dilate;  // r0 and dilate: form 1 only
  gh::Output<std::int32_t> safe;
  gh::Output<std::int32_t> flags;  // `flags` and `debug` exist only with has_debug
  gh::Output<float> debug;
};

void generate(const CertOp& op, gh::Inputs& in);
void expect_answers(const CertOp& op, gh::Reference& ref);

}  // namespace cert
