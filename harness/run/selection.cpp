#include "harness/run/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

// Nothing if the case is left out.
std::optional<Selected> select(const Case& it, DeviceChoice choice,
                               const std::optional<std::string>& no_gpu) {
  const bool is_automatic = choice == DeviceChoice::automatic;
  const bool aims_at_gpu = choice == DeviceChoice::cuda || (is_automatic && !no_gpu);
  const BackendKind target = aims_at_gpu ? BackendKind::cuda : BackendKind::host;
  const BackendKind backend = it.variant->backend;
  if (backend == BackendKind::cuda && no_gpu && it.wanted_on.contains(backend))
    return {{&it, no_gpu}};

  // What the config asks for by name is never dropped without a word.
  const auto passed_over = [&](const std::string& reason) {
    return it.named_on.empty() ? std::nullopt : std::optional<Selected>{{&it, reason}};
  };
  if (!it.wanted_on.contains(target)) {
    return passed_over(
        fmt::format(R"(the config says "when: {}")", name_of(*it.wanted_on.begin())));
  }
  if (backend != target && !(is_automatic && aims_at_gpu && it.named_on.contains(target))) {
    return passed_over(fmt::format("this run is on the {} backend alone", name_of(target)));
  }
  if (!it.variant->is_built()) return {{&it, "its plugin was built without this variant"}};
  return {{&it, std::nullopt}};
}

}  // namespace

bool matches_filters(const Case& it, const std::vector<std::string>& filters) {
  const auto matches = [&](const std::string& glob) { return glob_matches(glob, it.id); };
  return filters.empty() || std::ranges::any_of(filters, matches);
}

std::vector<Selected> select_cases(const Plan& plan, const std::vector<std::string>& filters,
                                   DeviceChoice choice, const std::optional<std::string>& no_gpu) {
  std::vector<Selected> selected;
  for (const Case& it : plan.cases) {
    if (!matches_filters(it, filters)) continue;
    if (auto chosen = select(it, choice, no_gpu)) selected.push_back(std::move(*chosen));
  }
  return selected;
}

std::vector<Heat> heats_of(const std::vector<Selected>& selected, bool is_timed) {
  using Field = std::pair<std::size_t, BackendKind>;
  const auto field_of = [](const Case& it) {
    return Field{it.problem->number, it.variant->backend};
  };
  std::map<Field, std::optional<std::size_t>> heat_of_race;
  for (const auto& [it, skip_reason] : selected) {
    if (!is_timed || skip_reason || !it->timing) continue;
    if (it->timing->interleave || !it->variant->alias.empty())
      heat_of_race.try_emplace(field_of(*it));
  }

  std::vector<Heat> heats;
  for (std::size_t i = 0; i < selected.size(); ++i) {
    if (selected[i].skip_reason) continue;
    std::size_t heat = heats.size();
    const auto race = heat_of_race.find(field_of(*selected[i].it));
    if (race != heat_of_race.end() && selected[i].it->timing) {
      heat = race->second.value_or(heat);
      race->second = heat;
    }
    heats.resize(std::max(heats.size(), heat + 1));
    heats[heat].push_back(i);
  }
  return heats;
}

}  // namespace gpuharness
