#include "harness/run/shards.hpp"

#include <sha2.h>
#include <unistd.h>

#include <map>

#include "harness/worker/messages.hpp"

namespace gpuharness {

std::string config_digest(const Plan& plan, const RunOptions& options, std::int64_t seed) {
  SHA2_CTX context;
  SHA256Init(&context);
  const auto add = [&](const auto&... parts) {
    const std::string text = json_text(Json::array({encode(parts)...}), -1);
    SHA256Update(&context, reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  };
  add(seed, options.check_only, options.once, options.guard_pages, options.thorough,
      options.against);
  for (const Case& planned : plan.cases) {
    if (matches_filters(planned, options.filters))
      add(planned.id, planned.problem->params, planned.knobs, planned.repeat, planned.timing,
          planned.has_default_input_sets,
          std::vector(planned.input_sets.begin(), planned.input_sets.end()),
          std::vector(planned.wanted_on.begin(), planned.wanted_on.end()));
  }
  for (const Demand& demand : plan.demands) {
    const Requirement& need = demand.requirement;
    add(demand.id, demand.when, need.gpu, need.speedup_over.value_or(SourceText{}).text,
        need.at_least, need.fraction_at_least, need.time_at_most_s, need.bound_used_at_most);
  }
  std::array<char, SHA256_DIGEST_STRING_LENGTH> digest{};
  return SHA256End(&context, digest.data());
}

ShardRecord take_shard(const Plan& plan, const RunOptions& options, Shard shard, std::int64_t seed,
                       std::vector<Selected>& selected) {
  std::map<std::size_t, std::size_t> turn_of_problem;
  for (const Case& planned : plan.cases) {
    if (matches_filters(planned, options.filters))
      turn_of_problem.try_emplace(planned.problem->number, turn_of_problem.size());
  }
  std::erase_if(selected, [&](const Selected& one) {
    return !options.replicate &&
           turn_of_problem.at(one.planned->problem->number) % shard.count + 1 != shard.index;
  });

  std::array<char, 256> node{};
  gethostname(node.data(), node.size() - 1);
  ShardRecord record{
      shard.index, shard.count, options.replicate, config_digest(plan, options, seed), node.data(),
      "the host",  {}};
  for (const Selected& one : selected) record.positions.push_back(one.planned - plan.cases.data());
  return record;
}

}  // namespace gpuharness
