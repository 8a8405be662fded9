#include "harness/cluster/health.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/compare/compare.hpp"

namespace gpuharness {
namespace {

std::string model_for(const Results& replica, BackendKind backend) {
  const DeviceInfo* device = replica.environment.device(backend);
  return device == nullptr ? "" : device->name;
}

// Each case that passed anywhere, as the median of this replica's peers has it. Of an even number
// the faster counts, so that one slow device of two stands out.
Results typical_for(const Results& own, const std::vector<Results>& replicas) {
  std::map<std::string, std::vector<const CaseResult*>> passed;
  for (const Results& peer : replicas) {
    for (const CaseResult& result : peer.cases) {
      // Where there is no such device, any peer shows what is missing.
      const std::string model = model_for(own, result.backend);
      const bool is_peer = model.empty() ? result.backend == BackendKind::cuda
                                         : model == model_for(peer, result.backend);
      if (is_peer && result.status == Status::passed) passed[result.id].push_back(&result);
    }
  }
  Results typical;
  for (auto& [id, peers] : passed) {
    const auto middle = peers.begin() + (std::ssize(peers) - 1) / 2;
    std::ranges::nth_element(peers, middle, {}, [](const CaseResult* result) {
      return result->timing ? result->timing->median_s : 0;
    });
    typical.cases.push_back(**middle);
  }
  return typical;
}

RequirementResult like_its_peers(const CaseChange& change, double threshold,
                                 const std::string& who) {
  RequirementResult need{
      change.id, "--replicate", "like_its_peers", 1 + threshold, {}, {}, Verdict::met, ""};
  if (change.before_s && change.after_s) need.measured = *change.after_s / *change.before_s;
  if (change.verdict == Change::slower) {
    need.reason = fmt::format("{}, is slower than its peers: {:.3f} times their time", who,
                              need.measured.value_or(0));
  } else if (change.verdict == Change::vanished) {
    need.reason = fmt::format("{}, did not run this case, which its peers passed", who);
  }
  if (!need.reason.empty()) need.status = Verdict::missed;
  if (change.verdict == Change::too_noisy) {
    need.status = Verdict::not_evaluated;
    need.reason = "too noisy to hold to its peers";
  }
  return need;
}

}  // namespace

void join_replicas(const std::vector<Results>& replicas, double threshold, Results& whole) {
  std::map<std::pair<std::string, std::string>, Results> typical_of_models;
  for (const Results& replica : replicas) {
    const auto [typical, is_first] = typical_of_models.try_emplace(
        {model_for(replica, BackendKind::host), model_for(replica, BackendKind::cuda)});
    if (is_first) typical->second = typical_for(replica, replicas);

    const ShardRecord shard = replica.environment.shard.value_or(ShardRecord{});
    const std::string who =
        fmt::format("{} of {}, shard {}", shard.device, shard.node, shard.index);
    const auto marked = [&](const std::string& text) {
      return fmt::format("{}{}shard={}", text, text.empty() || text.ends_with('/') ? "" : ",",
                         shard.index);
    };

    for (CaseResult result : replica.cases) {
      result.id = marked(result.id);
      result.problem_label = marked(result.problem_label);
      result.params.emplace_back("shard", static_cast<std::int64_t>(shard.index));
      if (result.is_failure()) result.reason = fmt::format("on {}: {}", who, result.reason);
      whole.cases.push_back(std::move(result));
    }
    for (RequirementResult requirement : replica.requirements) {
      requirement.id = marked(requirement.id);
      if (requirement.status == Verdict::missed)
        requirement.reason = fmt::format("on {}: {}", who, requirement.reason);
      whole.requirements.push_back(std::move(requirement));
    }
    for (const CaseChange& change : compare(typical->second, replica, {threshold, false}).cases) {
      RequirementResult need = like_its_peers(change, threshold, who);
      need.id = marked(need.id);
      if (need.measured || !need.reason.empty()) whole.requirements.push_back(std::move(need));
    }
  }
}

}  // namespace gpuharness
