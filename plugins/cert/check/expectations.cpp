// The expected answers. Every query is checked.
#include <fmt/format.h>

#include "gpuharness/error.hpp"
#include "plugins/cert/check/scenes.hpp"
#include "plugins/cert/common/pair.hpp"
#include "references/cert/clearance.hpp"
#include "references/cert/record.hpp"

namespace cert {
namespace {

// `yes` is the verdict for which the output is non-zero.
void expect_verdict(const gh::Reference& ref, gh::Output<std::int32_t> output, std::size_t i,
                    exact::Verdict verdict, exact::Verdict yes) {
  if (verdict == exact::Verdict::undecided) {
    ref.expect_undecided(output, i, yes == exact::Verdict::safe);
  } else {
    ref.expect_answer(output, i, verdict == yes);
  }
}

void expect_flags(const CertOp& op, const gh::Reference& ref, std::size_t query,
                  const exact::Scene& scene) {
  const double size = exact::term_size(scene);
  const std::vector<double> maxima = exact::pair_maxima(scene);
  for (std::size_t pair = 0; pair < op.max_pairs(); ++pair) {
    const std::size_t i = query * op.max_pairs() + pair;
    if (pair < maxima.size()) {
      expect_verdict(ref, op.flags, i, exact::verdict_on(-maxima[pair], size),
                     exact::Verdict::unsafe);
    } else {
      ref.expect_bits(op.flags, i, 0);
    }
  }
}

void expect_records(const CertOp& op, const gh::Reference& ref, std::size_t query,
                    const exact::Scene& scene) {
  const double size = exact::term_size(scene);
  // The square of a tiny gamma underflows, and that error is then multiplied by a length.
  const double underflow = std::numeric_limits<float>::min() * (1 + size);
  const std::size_t faces = scene.faces.size();
  for (std::size_t pair = 0; pair < recorded_pairs; ++pair) {
    std::size_t i = (query * recorded_pairs + pair) * record_floats;
    const bool exists = pair < scene.vertices.size() * faces;
    if (!exists || !std::isfinite(size)) {
      for (std::size_t k = 0; k < record_floats; ++k) {
        ref.expect_bits(op.debug, i + k, exists ? NAN : 0.0F);
      }
      continue;
    }
    for (const exact::Field& field :
         debug_record(scene.motion, scene.vertices[pair / faces], scene.faces[pair % faces])) {
      const double tolerance = gh::roundings<float>(field.roundings) * field.magnitude;
      ref.expect(op.debug, i++, field.value, tolerance > 0 ? tolerance + underflow : 0);
    }
  }
}

// A record that may overflow has no error bound, so such a query is refused.
void require_sizes_that_fit_float(const CertOp& op, const Scenes& scenes) {
  for (std::size_t query = 0; query < op.queries; ++query) {
    const double size = exact::term_size(scenes[query]);
    if (!std::isfinite(size) || exact::fits_float(size)) continue;
    throw gh::BadInput{fmt::format(
        "the terms of query {} have size {:.3g}, and a debug record needs 2^-30 to 2^59. "
        "Change the unit of length, or split the turn.",
        query, size)};
  }
}

}  // namespace

void expect_answers(const CertOp& op, gh::Reference& ref) {
  const Scenes scenes{op, ref};
  ref.name_answers(op.safe, "safe", "unsafe");
  if (op.has_debug) {
    require_sizes_that_fit_float(op, scenes);
    ref.name_answers(op.flags, "contact", "clear");
    ref.derived(op.debug);
  }
  gh::parallel_ranges(op.queries, 8, [&](std::size_t begin, std::size_t end) {
    for (std::size_t query = begin; query < end; ++query) {
      const exact::Scene scene = scenes[query];
      expect_verdict(ref, op.safe, query, exact::verdict_on(scene), exact::Verdict::safe);
      if (!op.has_debug) continue;
      expect_flags(op, ref, query, scene);
      expect_records(op, ref, query, scene);
    }
  });
  ref.metric("vertices", static_cast<double>(op.vertices.largest()));
  ref.metric("faces", static_cast<double>(op.faces.largest()));
}

}  // namespace cert
