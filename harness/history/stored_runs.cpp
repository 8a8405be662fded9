#include "harness/history/stored_runs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <set>

#include "harness/common/errors.hpp"
#include "harness/results/read_results.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

bool may_hold_results(const fs::path& file, bool is_at_top) {
  return file.filename() == "results.json" ||
         (is_at_top && file.extension() == ".json" && file.filename() != "benchmark.json");
}

// Symbolic links are followed last, so that a run is named after its own folder and not `latest`.
std::vector<fs::path> results_files_below(const fs::path& top, std::vector<std::string>& problems) {
  std::vector<fs::path> files;
  std::set<fs::path> visited;
  for (std::deque<fs::path> folders{top}; !folders.empty();) {
    const fs::path folder = std::move(folders.front());
    folders.pop_front();
    std::error_code error;
    if (!visited.insert(fs::weakly_canonical(folder, error)).second) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator{folder, error}) {
      std::error_code dangling;
      if (entry.is_directory(dangling)) {
        folders.insert(entry.is_symlink(dangling) ? folders.end() : folders.begin(), entry.path());
      } else if (may_hold_results(entry.path(), folder == top) && entry.is_regular_file(dangling)) {
        files.push_back(entry.path());
      }
    }
    if (error)
      problems.push_back(fmt::format("{}: cannot be read: {}.", folder.string(), error.message()));
  }
  std::ranges::sort(files);
  return files;
}

CaseFigures figures_of(const CaseResult& result) {
  CaseFigures figures;
  figures.status = result.status;
  if (result.accuracy) {
    figures.allowance = result.accuracy->allowance;
    figures.bound_used = result.accuracy->bound_used;
  }
  if (result.timing) {
    figures.method = method_used(result);
    figures.median_s = result.timing->median_s;
    const auto [low, high] = result.timing->ci95_s;
    const bool is_valid = low > 0 && low <= figures.median_s && figures.median_s <= high;
    figures.ci95_s =
        is_valid ? std::array{low, high} : std::array{figures.median_s, figures.median_s};
  }
  return figures;
}

StoredRun read_stored_run(const fs::path& file, const fs::path& top,
                          std::map<std::string, CaseKey>& keys, std::mutex& keys_mutex) {
  Results results = read_results_in_brief(file);
  const fs::path relative = file.lexically_relative(top);
  const bool has_own_folder = relative.has_parent_path();
  StoredRun run{(has_own_folder ? relative.parent_path() : relative).string(),
                std::move(results.environment),
                {}};
  for (const CaseResult& result : results.cases) {
    if (result.status == Status::skipped) continue;
    CaseKey key{result};
    std::string whole = key.job + key.knobs + key.id;
    const std::scoped_lock lock{keys_mutex};
    const CaseKey& kept = keys.try_emplace(std::move(whole), std::move(key)).first->second;
    run.cases.push_back({&kept, result.backend, figures_of(result)});
  }
  return run;
}

// Recognises the copies of a run that `cp` and `compare --out` make.
bool is_copy_of(const StoredRun& a, const StoredRun& b) {
  const auto origin = [](const Environment& environment) {
    return std::tuple{environment.started, environment.wall_s, environment.host_name,
                      environment.revision.value_or(Revision{}).commit,
                      environment.shard ? environment.shard->index : 0};
  };
  return origin(a.environment) == origin(b.environment) &&
         std::ranges::equal(a.environment.devices, b.environment.devices,
                            [](const DeviceInfo& x, const DeviceInfo& y) {
                              return x.name == y.name && x.uuid == y.uuid;
                            }) &&
         std::ranges::equal(a.cases, b.cases, [](const StoredCase& x, const StoredCase& y) {
           return x.key == y.key && x.figures.median_s == y.figures.median_s;
         });
}

// Whether all shards of a merged run are among `runs`. They then replace it, because only they
// record which GPU ran each case. A merged run has the start time of its earliest shard.
bool has_all_shards(const Environment& merged, const std::vector<StoredRun>& runs) {
  if (!merged.merged_from || merged.merged_from->empty()) return false;
  std::set<std::uint64_t> found;
  bool has_first = false;
  for (const StoredRun& run : runs) {
    const Environment& environment = run.environment;
    if (!environment.shard || environment.shard->config != merged.merged_from->front().config ||
        environment.started < merged.started) {
      continue;
    }
    found.insert(environment.shard->index);
    has_first = has_first || environment.started == merged.started;
  }
  return has_first && found.size() >= merged.merged_from->size();
}

std::vector<StoredRun> without_duplicate_runs(std::vector<StoredRun> all) {
  for (StoredRun& run : all) {
    if (run.environment.profiler || has_all_shards(run.environment, all)) run.cases.clear();
  }
  std::ranges::stable_sort(all, {},
                           [](const StoredRun& each) -> auto& { return each.environment.started; });
  std::vector<StoredRun> kept;
  for (StoredRun& run : all) {
    const auto peers = std::ranges::equal_range(
        kept, run.environment.started, {},
        [](const StoredRun& each) -> auto& { return each.environment.started; });
    const auto is_same_run = [&](const StoredRun& other) { return is_copy_of(run, other); };
    if (!run.cases.empty() && std::ranges::none_of(peers, is_same_run))
      kept.push_back(std::move(run));
  }
  return kept;
}

}  // namespace

StoredRuns read_stored_runs(const fs::path& folder) {
  if (std::error_code unreachable; !fs::is_directory(folder, unreachable)) {
    throw BadInput{folder.string() +
                   ": there is no such folder. Give the folder below which the runs are stored."};
  }
  StoredRuns stored;
  const std::vector<fs::path> files = results_files_below(folder, stored.passed_over);
  std::vector<StoredRun> runs(files.size());
  std::vector<std::string> problems(files.size());
  std::mutex keys_mutex;
#pragma omp parallel for schedule(dynamic)
  for (std::size_t i = 0; i < files.size(); ++i) {
    try {
      runs[i] = read_stored_run(files[i], folder, stored.keys, keys_mutex);
    } catch (const BadInput& error) {
      problems[i] = error.what();
    } catch (const std::exception& error) {
      problems[i] = fmt::format("{}: cannot be read: {}.", files[i].string(), error.what());
    }
  }
  std::erase(problems, "");
  stored.passed_over.insert(stored.passed_over.end(), problems.begin(), problems.end());
  stored.runs = without_duplicate_runs(std::move(runs));
  return stored;
}

}  // namespace gpuharness
