#include "harness/run/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

// Nothing if the case is left out.
std::optional<Selected> select(const Case& planned, DeviceChoice choice,
                               const std::optional<std::string>& no_gpu) {
  const bool is_automatic = choice == DeviceChoice::automatic;
  const bool aims_at_gpu = choice == DeviceChoice::cuda || (is_automatic && !no_gpu);
  const BackendKind target = aims_at_gpu ? BackendKind::cuda : BackendKind::host;
  const BackendKind backend = planned.variant->backend;
  if (backend == BackendKind::cuda && no_gpu && planned.wanted_on.contains(backend))
    return {{&planned, no_gpu}};

  // A variant that the config names is reported as skipped, and never left out silently.
  const auto skip_if_named = [&](const std::string& reason) {
    return planned.named_on.empty() ? std::nullopt : std::optional<Selected>{{&planned, reason}};
  };
  if (!planned.wanted_on.contains(target)) {
    return skip_if_named(
        fmt::format(R"(the config says "when: {}")", name_of(*planned.wanted_on.begin())));
  }
  if (backend != target && !(is_automatic && aims_at_gpu && planned.named_on.contains(target))) {
    return skip_if_named(fmt::format("this run is on the {} backend alone", name_of(target)));
  }
  if (!planned.variant->is_built) return {{&planned, "its plugin was built without this variant"}};
  return {{&planned, std::nullopt}};
}

// The edit distance from the glob to the nearest prefix of the id. `*` matches at no cost.
std::size_t edits_to_match(std::string_view glob, std::string_view id) {
  std::vector<std::size_t> row(id.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : glob) {
    const std::size_t cost = letter == '*' ? 0 : 1;
    std::size_t diagonal = row[0];
    row[0] += cost;
    for (std::size_t j = 1; j <= id.size(); ++j) {
      const std::size_t replace = diagonal + (letter == id[j - 1] || letter == '?' ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + cost, row[j - 1] + cost});
    }
  }
  return std::ranges::min(row);
}

std::string nearest_id(const std::string& glob, const Plan& plan) {
  std::vector<std::size_t> edits;
  edits.reserve(plan.cases.size());
  for (const Case& planned : plan.cases) edits.push_back(edits_to_match(glob, planned.id));
  return plan.cases[std::ranges::min_element(edits) - edits.begin()].id;
}

}  // namespace

void check_filter(const std::string& glob, const Plan& plan,
                  const std::vector<Selected>& selected) {
  const auto matches = [&](const Case* planned) { return glob_matches(glob, planned->id); };
  if (plan.cases.empty() || std::ranges::any_of(selected, matches, &Selected::planned)) return;
  const auto elsewhere =
      std::ranges::find_if(plan.cases, [&](const Case& planned) { return matches(&planned); });
  if (elsewhere == plan.cases.end()) {
    throw BadInput{fmt::format("--filter {} matches no case. The nearest id is {}",
                               shell_word(glob), nearest_id(glob, plan))};
  }
  if (selected.empty()) return;  // nothing can run, which has its own exit status
  throw BadInput{fmt::format(
      "--filter {} matches only cases for another device, such as {}. Leave it out, or give "
      "another --device.",
      shell_word(glob), elsewhere->id)};
}

bool matches_filters(const Case& planned, const std::vector<std::string>& filters) {
  const auto matches = [&](const std::string& glob) { return glob_matches(glob, planned.id); };
  return filters.empty() || std::ranges::any_of(filters, matches);
}

std::vector<Selected> select_cases(const Plan& plan, const std::vector<std::string>& filters,
                                   DeviceChoice choice, const std::optional<std::string>& no_gpu) {
  std::vector<Selected> selected;
  for (const Case& planned : plan.cases) {
    if (!matches_filters(planned, filters)) continue;
    if (auto chosen = select(planned, choice, no_gpu)) selected.push_back(std::move(*chosen));
  }
  return selected;
}

std::vector<InterleavedGroup> interleaved_groups(const std::vector<Selected>& selected,
                                                 bool is_timed) {
  using GroupKey = std::pair<std::size_t, BackendKind>;
  const auto group_key_of = [](const Case& planned) {
    return GroupKey{planned.problem->number, planned.variant->backend};
  };
  std::map<GroupKey, std::optional<std::size_t>> group_by_key;
  for (const auto& [planned, skip_reason] : selected) {
    const auto& timing = planned->timing;
    if (!is_timed || skip_reason || !timing) continue;
    if (timing->interleave || !planned->variant->alias.empty())
      group_by_key.try_emplace(group_key_of(*planned));
  }

  std::vector<InterleavedGroup> groups;
  for (std::size_t i = 0; i < selected.size(); ++i) {
    if (selected[i].skip_reason) continue;
    std::size_t group = groups.size();
    const auto shared = group_by_key.find(group_key_of(*selected[i].planned));
    if (shared != group_by_key.end() && selected[i].planned->timing) {
      group = shared->second.value_or(group);
      shared->second = group;
    }
    groups.resize(std::max(groups.size(), group + 1));
    groups[group].push_back(i);
  }
  return groups;
}

}  // namespace gpuharness
