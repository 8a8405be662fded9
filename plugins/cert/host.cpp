// The method of the `tuned` variant on the CPU. Each core takes one query at a time.
#include <memory>
#include <utility>

#include "plugins/cert/common/debug.hpp"
#include "plugins/cert/common/support_map.hpp"
#include "plugins/cert/variants.hpp"

namespace cert {
namespace {

bool is_certified(const Batch& batch, const PreparedQuery& prepared, const Vec4* map) {
  if (!prepared.query.is_usable()) return false;
  const float limit = prepared.query.limit;
  const std::span faces{batch.faces + prepared.polytope.first, prepared.polytope.count};
  return std::ranges::none_of(faces, [&](const Vec4& face) {
    const Rows rows = rows_of(prepared.query, face);
    Screening seen = screen(rows, limit, map);
    if (!seen.is_clear && !seen.makes_contact) seen = screen_in_pieces(rows, limit, map);
    if (seen.is_clear || seen.makes_contact) return seen.makes_contact;
    return any_contact(rows, limit, batch.vertices + prepared.body.first, 0, prepared.body.count,
                       1);
  });
}

constexpr auto address_on_host = [](const auto& entries) { return entries.data(); };

// `is_safe` takes a query's index. It also owns the pools that the batch points into.
template <class IsSafe>
gh::Launcher on_all_cores(const CertOp& op, const Batch& batch, IsSafe is_safe) {
  return [batch, is_safe = std::move(is_safe), name = op.name](gh::Launch& on) {
    const auto stage = on.stage(name);
    gh::parallel_ranges(batch.motions.count, 64, [&](std::size_t begin, std::size_t end) {
      for (std::size_t q = begin; q < end; ++q) batch.safe[q] = is_safe(q) ? 1 : 0;
    });
  };
}

}  // namespace

gh::Launcher host(const CertOp& op, gh::Setup& setup) {
  const auto pools = std::make_shared<const PackedPools>(op, setup);
  const Batch batch = batch_of(op, setup, *pools, address_on_host);
  return on_all_cores(op, batch, [pools, batch, maps = pools->support_maps()](std::size_t q) {
    const PreparedQuery prepared = batch.prepare(q);
    return is_certified(batch, prepared, &maps[prepared.motion.body * map_cells]);
  });
}

gh::Launcher host_debug(const CertOp& op, gh::Setup& setup) {
  const auto pools = std::make_shared<const PackedPools>(op, setup);
  const DebugBatch batch{batch_of(op, setup, *pools, address_on_host), op, setup};
  return on_all_cores(op, batch, [pools, batch](std::size_t q) {
    const PreparedQuery prepared = batch.prepare(q);
    batch.write_records_and_padding(q, prepared, {0, 1});
    return !batch.flag_by_faces(q, prepared, {0, 1});
  });
}

}  // namespace cert
