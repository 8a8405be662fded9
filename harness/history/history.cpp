#include "harness/history/history.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "harness/common/text.hpp"

namespace gpuharness {
namespace {

// The count is part of the model: a MIG instance has the name of the whole GPU, and a CPU's speed
// depends on the number of threads in use.
std::string model_label(const DeviceInfo& device) {
  return fmt::format("{}, {} {}", device.name, device.processors,
                     device.backend == BackendKind::cuda ? "SMs" : "threads");
}

// Gives each device a distinct label. A run that records no UUID, as in format version 1, is
// assigned to the known GPU of its model, if there is exactly one.
class DeviceLabels {
 public:
  DeviceLabels(const std::vector<StoredRun>& runs, bool by_model) : by_model_{by_model} {
    for (const StoredRun& run : runs) {
      const DeviceInfo* gpu = run.environment.device(BackendKind::cuda);
      if (gpu != nullptr && gpu->uuid) uuids_[model_label(*gpu)].insert(*gpu->uuid);
    }
  }

  [[nodiscard]] std::string of(const StoredRun& run, BackendKind backend) const {
    const DeviceInfo* device = run.environment.device(backend);
    if (device == nullptr) return name_of(backend);
    std::string model = model_label(*device);
    const auto known = uuids_.find(model);
    if (by_model_ || known == uuids_.end()) return model;
    const std::set<std::string>& uuids = known->second;
    return model + ", " + device->uuid.value_or(uuids.size() == 1 ? *uuids.begin() : "no UUID");
  }

 private:
  bool by_model_;
  std::map<std::string, std::set<std::string>> uuids_;
};

// Times of different methods do not compare, so each method makes a series of its own. A point that
// has no time stays with the method of the one before it.
void add_for_each_method(Series whole, std::vector<Series>& all) {
  const auto first_timed = std::ranges::find_if(whole.points, &HistoryPoint::is_timed);
  MethodUsed method = first_timed == whole.points.end() ? MethodUsed{} : first_timed->method;
  std::map<MethodUsed, std::vector<HistoryPoint>> by_method;
  for (HistoryPoint& point : std::exchange(whole.points, {})) {
    if (point.is_timed()) method = point.method;
    point.method = method;
    by_method[method].push_back(point);
  }
  for (auto& [used, points] : by_method) {
    Series& series = all.emplace_back(whole);
    series.points = std::move(points);
    if (by_method.size() == 1) continue;
    series.parameters +=
        fmt::format("{}timed with {}", whole.parameters.empty() ? "" : ", ", describe_method(used));
  }
}

// Groups the cases that ran on one device into series.
class DeviceSeries {
 public:
  // Known cases are assigned first, so that a new case that also matches cannot take their series.
  void add_run(std::size_t run, std::vector<const StoredCase*> cases) {
    std::ranges::stable_partition(
        cases, [&](const StoredCase* stored) { return series_of_.contains(stored->key); });
    for (const StoredCase* stored : cases) {
      Line& line = lines_[series_for(*stored->key, run)];
      line.ids.insert(stored->key->id);
      line.latest = stored->key;
      line.points.push_back({stored->figures, run, 0});
    }
  }

  void move_into(std::vector<Series>& all, const std::string& device,
                 const std::vector<std::string>& filters) {
    std::ranges::stable_sort(lines_, {}, [](const Line& each) -> auto& { return each.latest->id; });
    for (Line& line : lines_) {
      const auto matches = [&](const std::string& glob) {
        return std::ranges::any_of(line.ids,
                                   [&](const std::string& id) { return glob_matches(glob, id); });
      };
      if (filters.empty() || std::ranges::any_of(filters, matches))
        add_for_each_method({line.latest->id,
                             device,
                             distinguishing_parameters(*line.latest),
                             std::move(line.points),
                             {}},
                            all);
    }
  }

 private:
  struct Line {
    const CaseKey* latest = nullptr;
    std::set<std::string> ids;
    std::vector<HistoryPoint> points;
  };

  // Returns the index of the case's series. A series holds at most one case from each run.
  std::size_t series_for(const CaseKey& key, std::size_t run) {
    const auto known = series_of_.find(&key);
    const bool is_known = known != series_of_.end();
    const auto match = is_known ? known->second : matcher_.find(key);
    const bool is_free = match && lines_[*match].points.back().run != run;
    const std::size_t number = is_free ? match.value_or(0) : lines_.size();
    if (!is_free) lines_.emplace_back();
    if (!is_known) matcher_.add(key, number);
    return series_of_[&key] = number;
  }

  // After a default changes, two series have the same id. This returns the parameters that tell
  // them apart. `lines_` must be sorted by id.
  [[nodiscard]] std::string distinguishing_parameters(const CaseKey& key) const {
    std::set<std::string> settings;
    for (const Line& other : std::ranges::equal_range(
             lines_, key.id, {}, [](const Line& each) -> auto& { return each.latest->id; })) {
      for (const auto& [name, value] : key.params) {
        const auto theirs = other.latest->params.find(name);
        if (theirs != other.latest->params.end() && theirs->second != value)
          settings.insert(fmt::format("{}={}", name, value));
      }
    }
    return fmt::format("{}", fmt::join(settings, ","));
  }

  CaseMatcher matcher_;
  std::unordered_map<const CaseKey*, std::size_t> series_of_;
  std::vector<Line> lines_;
};

void add_trend(Series& series, double threshold) {
  constexpr double deviations_in_interval = 2 * 1.96;
  std::vector<std::size_t> timed;
  std::vector<TimeSample> times;
  for (std::size_t i = 0; i < series.points.size(); ++i) {
    const HistoryPoint& point = series.points[i];
    if (!point.is_timed()) continue;
    timed.push_back(i);
    times.push_back(
        {point.median_s, std::log(point.ci95_s[1] / point.ci95_s[0]) / deviations_in_interval});
  }
  const Trend trend = find_trend(times, threshold, process_floor_s(series.points.front().method));
  for (std::size_t i = 0; i < timed.size(); ++i)
    series.points[timed[i]].fitted_s = trend.fitted_s[i];
  for (const Movement& movement : trend.movements)
    series.movements.push_back({movement.is_step, timed[movement.from], timed[movement.to]});
}

}  // namespace

History make_history(StoredRuns stored, const HistoryOptions& options) {
  const DeviceLabels labels{stored.runs, options.by_model};
  std::map<std::string, DeviceSeries> by_device;
  for (std::size_t number = 0; number < stored.runs.size(); ++number) {
    StoredRun& run = stored.runs[number];
    std::map<BackendKind, std::vector<const StoredCase*>> by_backend;
    for (const StoredCase& each : run.cases) by_backend[each.backend].push_back(&each);
    for (auto& [backend, cases] : by_backend)
      by_device[labels.of(run, backend)].add_run(number, std::move(cases));
    run.cases.clear();
  }

  History history{std::move(stored.runs),
                  {},
                  std::move(stored.passed_over),
                  options.threshold,
                  process_floor_s(TimingMethod::clock)};
  for (auto& [device, series] : by_device)
    series.move_into(history.series, device, options.filters);
  for (const Series& series : history.series)
    history.floor_s = std::min(history.floor_s, process_floor_s(series.points.front().method));
#pragma omp parallel for schedule(dynamic)
  for (Series& series : history.series) add_trend(series, options.threshold);
  return history;
}

}  // namespace gpuharness
