// Every query is judged: there is no sample.
#include <fmt/format.h>

#include "gpuharness/error.hpp"
#include "plugins/cert/pair.hpp"
#include "plugins/cert/scenes.hpp"
#include "references/cert/clearance.hpp"
#include "references/cert/record.hpp"

namespace cert {
namespace {

// `yes` is the verdict for which the output is non-zero.
void state_verdict(const gh::Reference& ref, gh::Output<std::int32_t> output, std::size_t i,
                   exact::Verdict verdict, exact::Verdict yes) {
  if (verdict == exact::Verdict::undecided) {
    ref.expect_undecided(output, i, yes == exact::Verdict::safe);
  } else {
    ref.expect_answer(output, i, verdict == yes);
  }
}

void state_flags(const Check& check, const gh::Reference& ref, std::size_t query,
                 const exact::Scene& scene) {
  const double size = exact::term_size(scene);
  const std::vector<double> maxima = exact::pair_maxima(scene);
  for (std::size_t pair = 0; pair < check.most_pairs(); ++pair) {
    const std::size_t i = query * check.most_pairs() + pair;
    if (pair < maxima.size()) {
      state_verdict(ref, check.flags, i, exact::verdict_on(-maxima[pair], size),
                    exact::Verdict::unsafe);
    } else {
      ref.expect_bits(check.flags, i, 0);
    }
  }
}

void state_records(const Check& check, const gh::Reference& ref, std::size_t query,
                   const exact::Scene& scene) {
  const double size = exact::term_size(scene);
  // A tiny gamma's square underflows, and is then multiplied by a length.
  const double underflow = std::numeric_limits<float>::min() * (1 + size);
  const std::size_t faces = scene.faces.size();
  for (std::size_t pair = 0; pair < recorded_pairs; ++pair) {
    std::size_t i = (query * recorded_pairs + pair) * record_floats;
    const bool exists = pair < scene.vertices.size() * faces;
    if (!exists || !std::isfinite(size)) {
      for (std::size_t k = 0; k < record_floats; ++k) {
        ref.expect_bits(check.debug, i + k, exists ? NAN : 0.0F);
      }
      continue;
    }
    for (const exact::Field& field :
         debug_record(scene.motion, scene.vertices[pair / faces], scene.faces[pair % faces])) {
      const double allowed = gh::roundings<float>(field.roundings) * field.magnitude;
      ref.expect(check.debug, i++, field.value, allowed > 0 ? allowed + underflow : 0);
    }
  }
}

// No error can be bounded for a record that may overflow.
void demand_sizes_that_suit_float(const Check& check, const Scenes& scenes) {
  for (std::size_t query = 0; query < check.queries; ++query) {
    const double size = exact::term_size(scenes[query]);
    if (!std::isfinite(size) || exact::suits_float(size)) continue;
    throw gh::BadInput{fmt::format(
        "the terms of query {} have size {:.3g}, and a debug record needs 2^-30 to 2^59. "
        "Change the unit of length, or split the turn.",
        query, size)};
  }
}

}  // namespace

void state_answers(const Check& check, gh::Reference& ref) {
  const Scenes scenes{check, ref};
  ref.name_answers(check.safe, "safe", "unsafe");
  if (check.has_debug) {
    demand_sizes_that_suit_float(check, scenes);
    ref.name_answers(check.flags, "contact", "clear");
    ref.derived(check.debug);
  }
  gh::parallel_ranges(check.queries, 8, [&](std::size_t begin, std::size_t end) {
    for (std::size_t query = begin; query < end; ++query) {
      const exact::Scene scene = scenes[query];
      state_verdict(ref, check.safe, query, exact::verdict_on(scene), exact::Verdict::safe);
      if (!check.has_debug) continue;
      state_flags(check, ref, query, scene);
      state_records(check, ref, query, scene);
    }
  });
  ref.metric("vertices", static_cast<double>(check.vertices.largest()));
  ref.metric("faces", static_cast<double>(check.faces.largest()));
}

}  // namespace cert
