// Which of a plan's cases this machine runs, which it reports as skipped, and which it leaves out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/config/plan.hpp"

namespace gpuharness {

struct Selected {
  const Case* planned;
  std::optional<std::string> skip_reason;
};

// With no filter, every case matches.
bool matches_filters(const Case& planned, const std::vector<std::string>& filters);

// `no_gpu` is the reason why no GPU can be used, if none can.
std::vector<Selected> select_cases(const Plan& plan, const std::vector<std::string>& filters,
                                   DeviceChoice choice, const std::optional<std::string>& no_gpu);

// Throws BadInput if the filter matches no case, or if the device leaves out all of its cases but
// not those of the other filters.
void check_filter(const std::string& glob, const Plan& plan, const std::vector<Selected>& selected);

// Groups the cases that run, as indices into `selected`. The cases of a group have their samples
// interleaved, and most groups hold a single case. A problem's timed cases on one backend form a
// group if any of them asks for interleaving or comes from an aliased plugin.
using InterleavedGroup = std::vector<std::size_t>;
std::vector<InterleavedGroup> interleaved_groups(const std::vector<Selected>& selected,
                                                 bool is_timed);

}  // namespace gpuharness
