// The cert operations with deliberately wrong variants, and a right one to hold beside them.
#include "gpuharness/plugin.hpp"

#include "plugins/cert/common/debug.hpp"

namespace cert {
namespace {

constexpr auto in_place = [](const auto& entries) { return entries.data(); };

using IsClear = bool (*)(const Cubic& p, float limit);

auto testing_pairs_by(IsClear is_clear) {
  return [=](const CertOp& op, gh::Setup& setup) -> gh::Launcher {
    const auto pools = std::make_shared<const PackedPools>(op, setup);
    return [=, batch = batch_of(op, setup, *pools, in_place)](gh::Launch&) {
      for (std::size_t q = 0; q < batch.motions.count; ++q) {
        const Query query = batch.prepare(q).query;
        batch.safe[q] = 1;
        for (const Vec4& vertex : pools->vertices.entries) {
          for (const Vec4& face : pools->faces.entries) {
            if (!is_clear(cubic_of(query, vertex.xyz, face), query.limit)) batch.safe[q] = 0;
          }
        }
      }
    };
  };
}

bool ends_are_clear(const Cubic& p, float limit) { return p(0) < limit && p(1) < limit; }

// Makes the derivative monic before it finds the roots. The doubles leave c3 = 0 as its only flaw.
bool is_clear_by_monic_roots(const Cubic& p, float limit) {
  const double half = p.c2 / (3.0 * p.c3);
  const double constant = p.c1 / (3.0 * p.c3);
  const double q = -(half + std::copysign(std::sqrt(half * half - constant), half));
  const auto is_contact = [&](double s) {
    return s > 0 && s < 1 && p(static_cast<float>(s)) >= limit;
  };
  return ends_are_clear(p, limit) && !is_contact(q) && !is_contact(constant / q);
}

// Right, except for the knobs' field of the last record and their flag.
gh::Launcher mutating_one(const CertOp& op, gh::Setup& setup) {
  const auto pools = std::make_shared<const PackedPools>(op, setup);
  const DebugBatch batch{batch_of(op, setup, *pools, in_place), op, setup};
  return [pools, batch, field = setup.knob("field"), flag = setup.knob("flag")](gh::Launch&) {
    for (std::size_t q = 0; q < batch.motions.count; ++q) {
      batch.write_records_and_padding(q, batch.prepare(q), {0, 1});
      batch.safe[q] = batch.flag_by_pairs(q, batch.prepare(q), {0, 1}) ? 0 : 1;
    }
    if (field >= 0) batch.records[(recorded_pairs - 1) * record_floats + field] += 1e-5F;
    if (flag >= 0) batch.flags[flag] ^= 1;
  };
}

void add_wrong_variants(gh::Plugin& plugin, const char* name, Form form) {
  const auto by = testing_pairs_by;
  plugin.operation<CertOp>(name, expect_answers, name, form, false)
      .inputs(generate)
      .host("right", by([](const Cubic& p, float limit) { return maximum(p) < limit; }))
      .host("end_poses_only", by(ends_are_clear))
      .host("compares_with_zero", by([](const Cubic& p, float) { return maximum(p) < 0; }))
      .host("always_refuses", by([](const Cubic&, float) { return false; }))
      .host("too_wary", by([](const Cubic& p, float limit) { return maximum(p) < 3 * limit; }))
      .host("divides_by_c3", by(is_clear_by_monic_roots))
      .host("nan_is_no_contact", by([](const Cubic& p, float limit) {
              return maximum(p) < limit || std::isnan(limit);
            }));
}

}  // namespace
}  // namespace cert

GPUHARNESS_PLUGIN(plugin, "unsound") {
  using namespace cert;
  add_wrong_variants(plugin, "check_cert", Form::around_body);
  add_wrong_variants(plugin, "check_cert2", Form::stored);
  plugin.operation<CertOp>("dbg", expect_answers, "dbg", Form::around_body, true)
      .inputs(generate)
      .host("mutates", mutating_one, {.knobs = {{"field", -1, {-1, 69}}, {"flag", -1, {-1, 9}}}});
}
