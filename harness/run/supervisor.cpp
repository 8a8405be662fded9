#include "harness/run/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/cluster/split.hpp"
#include "harness/common/errors.hpp"
#include "harness/measure/throughput.hpp"
#include "harness/run/bench.hpp"
#include "harness/run/description.hpp"
#include "harness/run/dump.hpp"
#include "harness/run/guard_pages.hpp"
#include "harness/run/interrupt.hpp"
#include "harness/run/race.hpp"
#include "harness/run/requirements.hpp"
#include "harness/run/worker.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t default_seed = 1;

BenchSettings bench_settings(const RunOptions& options, const Config& config) {
  BenchSettings settings{options.plugins, options.seed.value_or(config.seed.value_or(default_seed)),
                         options.gpu, options.local_rank, options.guard_pages};
  settings.plugins.insert(settings.plugins.end(), config.plugins.begin(), config.plugins.end());
  return settings;
}

}  // namespace

Supervisor::Supervisor(RunOptions options)
    : options_{std::move(options)},
      config_{read_configs({options_.configs.begin(), options_.configs.end()})},
      settings_{bench_settings(options_, config_)},
      catalog_{Catalog::with_built_ins({settings_.plugins.begin(), settings_.plugins.end()})},
      plan_{make_plan(config_, catalog_)},
      choice_{options_.device.value_or(config_.device.value_or(DeviceChoice::automatic))},
      environment_{describe_build(catalog_, settings_)} {
  if (choice_ != DeviceChoice::host) look_for_gpu();
  selected_ = select_cases(plan_, options_.filters, choice_, environment_.no_gpu_reason);
  has_any_case_ = !selected_.empty();
  if (!options_.shard) return;
  const auto can_run = [&] {
    return std::ranges::any_of(selected_, [](const Selected& it) { return !it.skip_reason; });
  };
  const bool whole_can_run = can_run();
  environment_.shard = take_shard(plan_, options_, *options_.shard, settings_.seed, selected_);
  is_idle_shard_ = whole_can_run && !can_run();
  if (const DeviceInfo* gpu = environment_.device(BackendKind::cuda)) {
    environment_.shard->device =
        fmt::format("GPU {} ({})", gpu->index, gpu->pci_bus_id.value_or(gpu->name));
  }
}

Executor& Supervisor::executor() {
  if (!executor_) {
    executor_ = options_.in_process ? std::make_unique<Bench>(settings_)
                                    : make_worker_executor(settings_, options_.timeout_s);
  }
  return *executor_;
}

void Supervisor::look_for_gpu() {
  try {
    environment_.devices.push_back(executor().device(BackendKind::cuda, false));
  } catch (const NoDevice& error) {
    environment_.no_gpu_reason = error.what();
  }
}

// Limits are measured only for a backend on which something is timed.
void Supervisor::describe_devices() {
  for (const BackendKind backend : {BackendKind::cuda, BackendKind::host}) {
    bool is_used = false;
    bool is_timed = false;
    for (const auto& [it, skip_reason] : selected_) {
      if (skip_reason || it->variant->backend != backend) continue;
      is_used = true;
      is_timed = is_timed || (it->timing && !options_.check_only);
    }
    if (!is_used) continue;
    std::erase_if(environment_.devices,
                  [&](const DeviceInfo& it) { return it.backend == backend; });
    environment_.devices.push_back(executor().device(backend, is_timed));
  }
}

Job Supervisor::job_of(const Case& it) const {
  Job job{it.id,
          it.problem->request,
          it.problem->number,
          it.variant->name,
          it.knobs,
          it.repeat,
          options_.check_only ? std::nullopt : it.timing,
          std::nullopt,
          options_.audit,
          options_.capture,
          options_.bare_buffers ? Placement::bare : Placement::banded};
  if (options_.dump)
    job.dump_folder = (fs::path{*options_.dump} / dump_folder_name(it.id)).string();
  return job;
}

std::vector<CaseResult> Supervisor::run_cases(const std::vector<const Case*>& cases) {
  if (interrupting_signal() != 0) throw Interrupted{};
  const auto run_alone = [&](const Job& job) {
    return options_.guard_pages ? run_between_guard_pages(job, executor(), !options_.in_process)
                                : executor().run(job);
  };
  std::vector<Job> jobs;
  jobs.reserve(cases.size());
  for (const Case* it : cases) jobs.push_back(job_of(*it));
  const auto ran =
      jobs.size() == 1 ? std::vector{run_alone(jobs[0])} : race(jobs, executor(), run_alone);
  std::vector<CaseResult> results;
  results.reserve(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i)
    results.push_back(record(*cases[i], jobs[i], ran[i]));
  return results;
}

CaseResult Supervisor::record(const Case& it, const Job& job, const JobResult& ran) {
  CaseResult result = describe_case(it);
  static_cast<Outcome&>(result) = ran.outcome;
  if (job.dump_folder && fs::exists(*job.dump_folder)) result.dump = dump_folder_name(it.id);
  if (result.is_failure())
    result.again = "gpuharness " + shell_command(arguments_to_repeat(it, options_, environment_));
  if (ran.is_bad_input && std::ranges::count(bad_inputs_, result.reason) == 0) {
    bad_inputs_.push_back(result.reason);
  }
  const auto& limits = environment_.device(result.backend)->limits;
  if (result.timing && limits) {
    result.throughput = throughput_of(it.problem->work, *result.timing, *limits);
  }
  return result;
}

Results Supervisor::run(const Progress& progress) {
  Results results;
  for (const auto& [it, skip_reason] : selected_) {
    results.cases.push_back(describe_case(*it));
    results.cases.back().reason = skip_reason.value_or("the run was interrupted");
  }
  run_heats(heats_of(selected_, !options_.check_only), progress, results);
  return results;
}

void Supervisor::run_again(const std::set<std::string>& ids, const Progress& progress,
                           Results& results) {
  auto heats = heats_of(selected_, !options_.check_only);
  for (Heat& heat : heats) {
    std::erase_if(heat, [&](std::size_t i) { return results.cases[i].is_failure(); });
  }
  std::erase_if(heats, [&](const Heat& heat) {
    return std::ranges::none_of(heat,
                                [&](std::size_t i) { return ids.contains(selected_[i].it->id); });
  });
  run_heats(heats, progress, results);
}

void Supervisor::run_heats(const std::vector<Heat>& heats, const Progress& progress,
                           Results& results) {
  try {
    if (results.environment.started.empty()) describe_devices();
    std::optional<std::size_t> audited;  // the last such problem; a problem's cases are adjacent
    for (std::size_t number = 0; number < heats.size(); ++number) {
      const Heat& heat = heats[number];
      std::vector<const Case*> cases;
      cases.reserve(heat.size());
      for (const std::size_t i : heat) cases.push_back(selected_[i].it);
      if (audited == cases[0]->problem->number) {
        results.cases[heat[0]].reason = "another variant served the audit";
        continue;
      }
      progress(number + 1, heats.size(), cases[0]->id);
      std::vector<CaseResult> ran = run_cases(cases);
      if (ran[0].audit) audited = cases[0]->problem->number;
      for (std::size_t i = 0; i < heat.size(); ++i) results.cases[heat[i]] = std::move(ran[i]);
    }
  } catch (const Interrupted&) {
    environment_.interrupted = true;
  }
  dismiss();

  environment_.wall_s = seconds_since_start();
  results.environment = environment_;
  results.requirements = evaluate_requirements(plan_.demands, results);
}

}  // namespace gpuharness
