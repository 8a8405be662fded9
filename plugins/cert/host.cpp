// The tuned arithmetic, a query at a time on each core.
#include <memory>
#include <utility>

#include "plugins/cert/debug.hpp"
#include "plugins/cert/support_map.hpp"
#include "plugins/cert/variants.hpp"

namespace cert {
namespace {

bool is_certified(const Batch& batch, const Job& job, const Vec4* map) {
  if (!job.query.is_usable()) return false;
  const float limit = job.query.limit;
  const std::span faces{batch.faces + job.polytope.first, job.polytope.count};
  return std::ranges::none_of(faces, [&](const Vec4& face) {
    const Rows rows = rows_of(job.query, face);
    const Screening seen = screen(rows, limit, map);
    if (seen.is_clear || seen.makes_contact) return seen.makes_contact;
    return any_contact(rows, limit, batch.vertices + job.body.first, 0, job.body.count, 1);
  });
}

constexpr auto address_on_host = [](const auto& entries) { return entries.data(); };

// `is_safe` takes a query's index, and keeps the pools that the batch points into alive.
template <class IsSafe>
gh::Launcher on_all_cores(const Check& check, const Batch& batch, IsSafe is_safe) {
  return [batch, is_safe = std::move(is_safe), name = check.name](gh::Launch& on) {
    const auto stage = on.stage(name);
    gh::parallel_ranges(batch.motions.count, 64, [&](std::size_t begin, std::size_t end) {
      for (std::size_t q = begin; q < end; ++q) batch.safe[q] = is_safe(q) ? 1 : 0;
    });
  };
}

}  // namespace

gh::Launcher host(const Check& check, gh::Setup& setup) {
  const auto pools = std::make_shared<const PackedPools>(check, setup);
  const Batch batch = batch_of(check, setup, *pools, address_on_host);
  return on_all_cores(check, batch, [pools, batch, maps = pools->support_maps()](std::size_t q) {
    const Job job = batch.job(q);
    return is_certified(batch, job, &maps[job.motion.body * map_cells]);
  });
}

gh::Launcher host_debug(const Check& check, gh::Setup& setup) {
  const auto pools = std::make_shared<const PackedPools>(check, setup);
  const DebugBatch batch{batch_of(check, setup, *pools, address_on_host), check, setup};
  return on_all_cores(check, batch, [pools, batch](std::size_t q) {
    const Job job = batch.job(q);
    batch.write_the_rest(q, job, {0, 1});
    return !batch.flag_by_faces(q, job, {0, 1});
  });
}

}  // namespace cert
