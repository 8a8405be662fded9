#include "harness/config/demands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace gpuharness {
namespace {

[[noreturn]] void refuse_demand(const Demand& demand, const std::string& cause) {
  refuse_at(demand.requirement.place, "this requirement can never be evaluated: " + cause);
}

void check_subject(const Demand& demand, const Case& subject) {
  const Requirement& need = demand.requirement;
  if (need.needs_timing() && !subject.timing) {
    refuse_demand(demand, fmt::format(R"(it needs the time of {}, which has "timing: false". )"
                                      "Remove one of the two.",
                                      subject.id));
  }
  if (demand.when != BackendKind::host) return;
  if (need.gpu) {
    refuse_demand(demand,
                  R"(it has "gpu", and its entry has "when: host". Remove one of the two.)");
  }
  if (need.variant && subject.variant->backend == BackendKind::cuda) {
    refuse_demand(demand, fmt::format(R"({} runs on a GPU, and the entry has "when: host".)",
                                      subject.variant->name));
  }
}

// The cases of one problem are adjacent, in the order of their numbers.
void link_rivals(Demand& demand, const std::string& rival, const std::vector<Case>& cases) {
  const auto on_problem =
      std::ranges::equal_range(cases, cases[demand.subject].problem->number, {},
                               [](const Case& planned) { return planned.problem->number; });
  for (const Case& planned : on_problem) {
    const bool is_ruled_out =
        demand.when == BackendKind::host && planned.variant->backend == BackendKind::cuda;
    if (planned.variant->name == rival && planned.timing && !is_ruled_out)
      demand.rivals.push_back(static_cast<std::size_t>(&planned - cases.data()));
  }
  if (!demand.rivals.empty()) return;
  refuse_demand(demand, fmt::format(R"(nothing times {} beside {}. Add it to "variants", and )"
                                    R"(check "when" and "timing".)",
                                    rival, demand.id));
}

}  // namespace

void link_demands(Plan& plan) {
  if (plan.demands.empty()) return;
  std::map<std::string_view, std::size_t> index_of;
  for (std::size_t i = 0; i < plan.cases.size(); ++i) index_of.emplace(plan.cases[i].id, i);
  for (Demand& demand : plan.demands) {
    const auto found = index_of.find(demand.id);
    if (found == index_of.end()) {
      refuse_demand(demand,
                    fmt::format(R"(no entry runs {}. Add the variant to "variants".)", demand.id));
    }
    demand.subject = found->second;
    check_subject(demand, plan.cases[demand.subject]);
    if (const auto& rival = demand.requirement.speedup_over)
      link_rivals(demand, rival->text, plan.cases);
  }
}

}  // namespace gpuharness
