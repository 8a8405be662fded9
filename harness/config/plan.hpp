// A config turned into a checked list of cases.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/common/value.hpp"
#include "harness/config/config.hpp"
#include "harness/loader/catalog.hpp"
#include "harness/loader/problem.hpp"

namespace gpuharness {

// What the variants of a problem share.
struct PlannedProblem {
  ProblemRequest request;
  std::size_t number = 0;  // the same for the same job, however it was written
  Named<Value> params;     // all of them, defaults included
  Named<std::string> inputs;
  std::vector<std::string> path_params;  // the parameters that name a file or folder
  std::string label;                     // the parameters and inputs that the config wrote
  gh_work work{};
  std::size_t buffer_bytes = 0;
  std::size_t output_bytes = 0;
  std::size_t longest_buffer = 0;  // in elements
  std::string buffer_kinds;        // their types, and which are misaligned
};

struct Case {
  std::string id;
  std::shared_ptr<const PlannedProblem> problem;
  const Variant* variant = nullptr;
  Named<std::int64_t> knobs;            // all of the variant's, defaults included
  std::set<std::string> written_knobs;  // those that the config wrote
  std::string knob_label;               // their values, as in the id
  std::int64_t repeat = 1;
  std::optional<TimingRule> timing;
  bool has_default_input_sets = true;
  std::set<InputSet> input_sets;  // those that the config lists
  // For a run on each backend: whether the config wants this case, and whether by name.
  std::set<BackendKind> wanted_on;
  std::set<BackendKind> named_on;
};

// A requirement on one case.
struct Demand {
  Requirement requirement;
  std::string id;
  std::optional<BackendKind> when;  // of the entry that holds the requirement
  // The entry names no variant and has some for the GPU, so a GPU run owes nothing for this one.
  bool yields_to_gpu_variants = false;
  std::size_t subject = 0;          // the index of the case in the plan
  std::vector<std::size_t> rivals;  // those of the timed cases that `speedup_over` names
};

// The cases of one problem are adjacent, so that its reference is computed once.
struct Plan {
  std::vector<Case> cases;
  std::vector<Demand> demands;
};

// Has the plugin declare a problem. Throws BadInput.
using ProblemOpener = std::function<OpenedProblem(const ProblemRequest&)>;

// Throws BadInput, with the config's file and line. The plan points into the catalog.
Plan make_plan(const Config& config, const Catalog& catalog, const ProblemOpener& open);

}  // namespace gpuharness
