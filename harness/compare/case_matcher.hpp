// Finds the same case in another run, even if the two configs write it differently.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "harness/results/records.hpp"

namespace gpuharness {

// The fields by which cases are matched.
struct CaseKey {
  explicit CaseKey(const CaseResult& result);

  std::string id;
  std::map<std::string, std::string> params;  // defaults included
  std::string job;                            // the operation, variant, parameters and inputs
  std::string written_knobs;
  std::string knobs;  // defaults included
};

// "n from 1000 to 2000" for each parameter that both have, with different values.
std::vector<std::string> changed_parameters(const CaseKey& before, const CaseKey& after);

// Two cases match by the first of these that holds:
// 1. They have the same id, and no shared parameter differs. Parameters may be added or removed.
// 2. They have the same `job`, and their configs set the same knobs. A knob's default is part of
// the
//    code under test, so a new default is compared with the old.
// 3. They have the same `job`, and all knobs have the same values.
class CaseMatcher {
 public:
  void add(const CaseKey& key, std::size_t number);

  // The number under which a matching case was added.
  [[nodiscard]] std::optional<std::size_t> find(const CaseKey& key) const;

 private:
  std::unordered_map<std::string, std::vector<std::pair<CaseKey, std::size_t>>> by_id_;
  std::unordered_map<std::string, std::size_t> by_written_knobs_;
  std::unordered_map<std::string, std::size_t> by_knobs_;
};

}  // namespace gpuharness
