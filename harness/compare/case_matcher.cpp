#include "harness/compare/case_matcher.hpp"

#include <fmt/format.h>

namespace gpuharness {
namespace {

// NUL is the separator, because no name or value can contain it.
std::string joined_settings(const std::map<std::string, std::string>& settings) {
  std::string text;
  for (const auto& [name, value] : settings) text.append(name).append("=").append(value) += '\0';
  return text + '\0';
}

template <class T>
std::map<std::string, std::string> spelled_by_name(const Named<T>& settings) {
  std::map<std::string, std::string> spelled;
  for (const auto& [name, value] : settings) spelled.emplace(name, spell(Value{value}));
  return spelled;
}

}  // namespace

CaseKey::CaseKey(const CaseResult& result)
    : id{result.id},
      params{spelled_by_name(result.params)},
      // A record without an operation can be identified only by its id.
      job{(result.op.empty() ? result.id : result.op + '/' + result.variant) + '\0' +
          joined_settings(params) + joined_settings(spelled_by_name(result.inputs))},
      written_knobs{result.knob_label},
      knobs{joined_settings(spelled_by_name(result.knobs))} {}

std::vector<std::string> changed_parameters(const CaseKey& before, const CaseKey& after) {
  std::vector<std::string> changed;
  for (const auto& [name, was] : before.params) {
    const auto now = after.params.find(name);
    if (now != after.params.end() && now->second != was)
      changed.push_back(fmt::format("{} from {} to {}", name, was, now->second));
  }
  return changed;
}

void CaseMatcher::add(const CaseKey& key, std::size_t number) {
  by_id_[key.id].emplace_back(key, number);
  by_written_knobs_.try_emplace(key.job + key.written_knobs, number);
  by_knobs_.try_emplace(key.job + key.knobs, number);
}

std::optional<std::size_t> CaseMatcher::find(const CaseKey& key) const {
  if (const auto same_id = by_id_.find(key.id); same_id != by_id_.end()) {
    for (const auto& [known, number] : same_id->second) {
      if (changed_parameters(known, key).empty()) return number;
    }
  }
  const auto written = by_written_knobs_.find(key.job + key.written_knobs);
  if (written != by_written_knobs_.end()) return written->second;
  const auto resolved = by_knobs_.find(key.job + key.knobs);
  if (resolved != by_knobs_.end()) return resolved->second;
  return std::nullopt;
}

}  // namespace gpuharness
