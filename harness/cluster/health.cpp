#include "harness/cluster/health.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/compare/compare.hpp"
#include "harness/results/timing_method.hpp"

namespace gpuharness {
namespace {

std::string model_for(const Results& replica, BackendKind backend) {
  const DeviceInfo* device = replica.environment.device(backend);
  return device == nullptr ? "" : device->name;
}

// Times of different methods cannot be ranked together.
void keep_commonest_method(std::vector<const CaseResult*>& peers) {
  std::map<MethodUsed, std::size_t> counts;
  for (const CaseResult* peer : peers) ++counts[method_used(*peer)];
  const MethodUsed commonest =
      std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
  std::erase_if(peers, [&](const CaseResult* peer) { return method_used(*peer) != commonest; });
}

// Builds the baseline for one replica: for each case that passed on a device of the same model, the
// result with the median time. With an even number of peers the faster of the middle two is taken,
// so that one slow device out of two stands out.
Results median_of_peers(const Results& own, const std::vector<Results>& replicas) {
  std::map<std::string, std::vector<const CaseResult*>> passed;
  for (const Results& peer : replicas) {
    for (const CaseResult& result : peer.cases) {
      // A replica that has no GPU is compared with every GPU, so that its cases show as missing.
      const std::string model = model_for(own, result.backend);
      const bool is_peer = model.empty() ? result.backend == BackendKind::cuda
                                         : model == model_for(peer, result.backend);
      if (is_peer && result.status == Status::passed) passed[result.id].push_back(&result);
    }
  }
  Results baseline;
  for (auto& [id, peers] : passed) {
    keep_commonest_method(peers);
    const auto middle = peers.begin() + (std::ssize(peers) - 1) / 2;
    std::ranges::nth_element(peers, middle, {}, [](const CaseResult* result) {
      return result->timing ? result->timing->median_s : 0;
    });
    baseline.cases.push_back(**middle);
  }
  return baseline;
}

RequirementResult like_its_peers(const CaseChange& change, double threshold,
                                 const std::string& device_name) {
  RequirementResult peer_check{
      change.id, "--replicate", "like_its_peers", 1 + threshold, {}, {}, Verdict::met, ""};
  if (change.before_s && change.after_s) peer_check.measured = *change.after_s / *change.before_s;
  if (change.verdict == Change::slower) {
    peer_check.reason = fmt::format("{}, is slower than its peers: {:.3f} times their time",
                                    device_name, peer_check.measured.value_or(0));
  } else if (change.verdict == Change::vanished) {
    peer_check.reason =
        fmt::format("{}, did not run this case, which its peers passed", device_name);
  }
  if (!peer_check.reason.empty()) peer_check.status = Verdict::missed;
  if (change.verdict == Change::too_noisy) {
    peer_check.status = Verdict::not_evaluated;
    peer_check.reason = "too noisy to compare with its peers";
  }
  if (change.verdict == Change::other_method) {
    peer_check.status = Verdict::not_evaluated;
    peer_check.reason = fmt::format("{}, was timed by another method than its peers", device_name);
  }
  return peer_check;
}

}  // namespace

void join_replicas(const std::vector<Results>& replicas, double threshold, Results& whole) {
  std::map<std::pair<std::string, std::string>, Results> baseline_by_model;
  for (const Results& replica : replicas) {
    const auto [baseline, is_first] = baseline_by_model.try_emplace(
        {model_for(replica, BackendKind::host), model_for(replica, BackendKind::cuda)});
    if (is_first) baseline->second = median_of_peers(replica, replicas);

    const ShardRecord shard = replica.environment.shard.value_or(ShardRecord{});
    const std::string device_name =
        fmt::format("{} of {}, shard {}", shard.device, shard.node, shard.index);
    const auto with_shard = [&](const std::string& text) {
      return fmt::format("{}{}shard={}", text, text.empty() || text.ends_with('/') ? "" : ",",
                         shard.index);
    };

    for (CaseResult result : replica.cases) {
      result.id = with_shard(result.id);
      result.problem_label = with_shard(result.problem_label);
      result.params.emplace_back("shard", static_cast<std::int64_t>(shard.index));
      if (result.is_failure()) result.reason = fmt::format("on {}: {}", device_name, result.reason);
      whole.cases.push_back(std::move(result));
    }
    for (RequirementResult requirement : replica.requirements) {
      requirement.id = with_shard(requirement.id);
      if (requirement.status == Verdict::missed)
        requirement.reason = fmt::format("on {}: {}", device_name, requirement.reason);
      whole.requirements.push_back(std::move(requirement));
    }
    for (const CaseChange& change : compare(baseline->second, replica, {threshold, false}).cases) {
      RequirementResult peer_check = like_its_peers(change, threshold, device_name);
      peer_check.id = with_shard(peer_check.id);
      if (peer_check.measured || !peer_check.reason.empty())
        whole.requirements.push_back(std::move(peer_check));
    }
  }
}

}  // namespace gpuharness
