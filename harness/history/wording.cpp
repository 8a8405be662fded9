#include "harness/history/wording.hpp"

#include <fmt/format.h>

#include <cmath>

#include "harness/common/text.hpp"
#include "harness/report/wording.hpp"

namespace gpuharness {
namespace {

std::string counted(std::size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// What else differs between two runs, and may be the cause of a step between them.
std::string other_causes(const Environment& before, const Environment& after) {
  std::string causes;
  const DeviceInfo* was = before.device(BackendKind::cuda);
  const DeviceInfo* is = after.device(BackendKind::cuda);
  if (was != nullptr && is != nullptr) {
    if (was->driver && is->driver && was->driver != is->driver)
      causes += fmt::format("; the driver changed from {} to {}", *was->driver, *is->driver);
    if (was->uuid && is->uuid && was->uuid != is->uuid) causes += "; the GPU changed";
  }
  if (before.seed != after.seed) causes += "; the seed changed";
  if (before.version != after.version)
    causes += fmt::format("; gpuharness changed from {} to {}", before.version, after.version);
  return causes;
}

}  // namespace

std::string revision_of(const StoredRun& run) {
  const Environment& environment = run.environment;
  return environment.revision
             ? revision_name(*environment.revision)
             : "gpuharness " + revision_name({environment.commit, environment.dirty, ""});
}

std::string title_of(const Series& series) {
  return series.parameters.empty() ? series.id
                                   : fmt::format("{} ({})", series.id, series.parameters);
}

std::string describe_movement(const History& history, const Series& series,
                              const Movement& movement) {
  const HistoryPoint& from = series.points[movement.from];
  const HistoryPoint& to = series.points[movement.to];
  const StoredRun& before = history.runs[from.run];
  const StoredRun& after = history.runs[to.run];
  const double ratio = to.fitted_s / from.fitted_s;
  const std::string times = format_seconds(from.fitted_s) + " to " + format_seconds(to.fitted_s);
  if (movement.is_step) {
    const bool is_latest = movement.to + 1 == series.points.size();
    return fmt::format("step of {:+.1f}% at {}, after {}: {}{}{}", 100 * (ratio - 1),
                       revision_of(after), revision_of(before), times,
                       is_latest ? "; only the latest run shows it" : "",
                       other_causes(before.environment, after.environment));
  }
  const std::size_t runs = movement.to - movement.from;
  return fmt::format("drift of {:+.1f}% over {} ({:+.2g}% a run), from {} to {}: {}",
                     100 * (ratio - 1), counted(runs, "run"),
                     100 * (std::pow(ratio, 1 / static_cast<double>(runs)) - 1),
                     revision_of(before), revision_of(after), times);
}

std::string count_history(const History& history) {
  std::size_t steps = 0;
  std::size_t drifts = 0;
  for (const Series& series : history.series) {
    for (const Movement& movement : series.movements) ++(movement.is_step ? steps : drifts);
  }
  const std::size_t unread = history.passed_over.size();
  return fmt::format("{}, {} series; {}, {}; threshold {:g}% or {:g} µs{}",
                     counted(history.runs.size(), "run"), history.series.size(),
                     counted(steps, "step"), counted(drifts, "drift"), 100 * history.threshold,
                     1e6 * history.floor_s,
                     unread == 0 ? "" : "; " + counted(unread, "file") + " passed over");
}

}  // namespace gpuharness
