#include "harness/measure/traced_time.hpp"

#include <algorithm>
#include <map>
#include <optional>

namespace gpuharness {
namespace {

struct BusyPeriod {
  std::uint64_t start_ns;
  std::uint64_t end_ns;
};

std::optional<BusyPeriod> busy_period(const Trace& trace, MarkPair marks) {
  std::optional<BusyPeriod> period;
  for (auto next = std::ranges::upper_bound(trace.activities, marks.start, {}, &Activity::call);
       next != trace.activities.end() && next->call < marks.end; ++next) {
    const BusyPeriod so_far = period.value_or(BusyPeriod{next->start_ns, next->end_ns});
    period = {std::min(so_far.start_ns, next->start_ns), std::max(so_far.end_ns, next->end_ns)};
  }
  return period;
}

}  // namespace

double traced_seconds(const Trace& trace, MarkPair launch) {
  for (const auto& [call, function] : trace.untraced_calls) {
    if (launch.start < call && call < launch.end)
      throw Untraceable{"the launch calls " + function + ", whose work CUPTI does not record"};
  }
  return recorded_seconds(trace, launch);
}

double recorded_seconds(const Trace& trace, MarkPair launch) {
  if (!trace.is_complete) throw Untraceable{"CUPTI lost some of its records"};
  const auto period = busy_period(trace, launch);
  if (!period) throw Untraceable{"CUPTI recorded no kernel, copy or memset in the launch"};
  return static_cast<double>(period->end_ns - period->start_ns) / 1e9;
}

Named<double> traced_stages(const Trace& trace, std::span<const MarkedStage> stages) {
  Named<double> totals;
  std::multimap<std::uint64_t, std::pair<const MarkedStage*, std::uint64_t>> ends_by_start;
  for (const MarkedStage& stage : stages) {
    entry(totals, stage.name) = 0;
    if (const auto period = busy_period(trace, stage.marks))
      ends_by_start.emplace(period->start_ns, std::pair{&stage, period->end_ns});
  }
  std::map<std::size_t, std::uint64_t> counted_until_ns;  // for each depth
  for (const auto& [start_ns, stage_and_end] : ends_by_start) {
    const auto [stage, end_ns] = stage_and_end;
    std::uint64_t& counted = counted_until_ns[stage->depth];
    const std::uint64_t from_ns = std::max(counted, start_ns);
    counted = std::max(counted, end_ns);
    entry(totals, stage->name) += static_cast<double>(counted - from_ns) / 1e9;
  }
  return totals;
}

}  // namespace gpuharness
