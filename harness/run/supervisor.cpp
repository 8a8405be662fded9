#include "harness/run/supervisor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/backend/gpu_presence.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/interrupt.hpp"
#include "harness/common/version.hpp"
#include "harness/config/overrides.hpp"
#include "harness/engine/case_runner.hpp"
#include "harness/engine/defence_names.hpp"
#include "harness/engine/dump.hpp"
#include "harness/engine/interleaving.hpp"
#include "harness/loader/scripts.hpp"
#include "harness/measure/throughput.hpp"
#include "harness/run/description.hpp"
#include "harness/run/output_folder.hpp"
#include "harness/run/requirements.hpp"
#include "harness/run/run_identity.hpp"
#include "harness/run/shards.hpp"
#include "harness/worker/worker.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t default_seed = 1;

RunnerSettings runner_settings(const RunOptions& options, const Config& config) {
  RunnerSettings settings{options.plugins,
                          options.seed.value_or(config.seed.value_or(default_seed)), options.gpu,
                          options.local_rank};
  settings.uses_cache = !options.no_cache;
  settings.plugins.insert(settings.plugins.end(), config.plugins.begin(), config.plugins.end());
  settings.worker_command = options.worker_command.empty() ? worker_command_for(settings.plugins)
                                                           : options.worker_command;
  settings.is_embedded = options.is_embedded;
  return settings;
}

// Resolves reports/latest in the configs' paths. This run moves that link, and the command that
// repeats a failure must still work afterwards.
RunOptions with_resolved_config_paths(RunOptions options) {
  for (std::string& config : options.configs) config = without_latest_link(config);
  return options;
}

Plan plan_run(const RunOptions& options, const Catalog& catalog, Executor& executor,
              Config& config) {
  const auto open = [&](const ProblemRequest& request) { return executor.open_problem(request); };
  apply_settings(options.settings, catalog, open, config);
  if (options.against) trust_variant(*options.against, catalog, config);
  return make_plan(config, catalog, open);
}

const char* advice_for_unusable_gpu() {
  if (*build_info.cuda == '\0')
    return "Install CUDA 12.4 or later and build again, which ./gpuharness does by itself";
  return "See whether nvidia-smi works, the driver is new enough, and this job or container was "
         "given the GPU (CUDA_VISIBLE_DEVICES, docker --gpus)";
}

// Returns the error for a run that must not fall back to the host. Returns nothing if the machine
// simply has no GPU, and none was asked for.
std::optional<std::string> host_fallback_error(const RunOptions& options,
                                               const std::string& cause) {
  if (options.gpu) {
    return fmt::format(
        "--gpu {}: {}. `gpuharness devices` lists the GPUs, and --device host needs none",
        *options.gpu, cause);
  }
  const auto gpu = find_nvidia_gpu();
  if (!gpu) return std::nullopt;
  return fmt::format(
      "This machine has an NVIDIA GPU ({}) that cannot be used: {}. {}. To check the host variants "
      "alone, give --device host",
      *gpu, cause, advice_for_unusable_gpu());
}

// Records that an interrupt kept the sanitizers from running on this case.
void note_missed_sanitizers(Outcome& outcome) {
  if (outcome.status != Status::passed) return;
  for (const char* name : {defence::memcheck, defence::racecheck}) {
    if (std::ranges::count(outcome.defences, name) != 0) continue;
    std::string& reason = entry(outcome.defences_not_run, name);
    if (reason.empty()) reason = "the run was interrupted";
  }
}

}  // namespace

Supervisor::Supervisor(RunOptions options)
    : options_{with_resolved_config_paths(std::move(options))},
      config_{read_configs({options_.configs.begin(), options_.configs.end()})},
      settings_{runner_settings(options_, config_)},
      catalog_{executor().describe_plugins()},
      plan_{plan_run(options_, catalog_, executor(), config_)},
      choice_{options_.device.value_or(config_.device.value_or(DeviceChoice::automatic))},
      environment_{describe_build(catalog_, settings_)} {
  environment_.guard_pages = options_.guard_pages;
  environment_.check_only = options_.check_only;
  environment_.once = options_.once;
  environment_.thorough = options_.thorough;
  if (choice_ != DeviceChoice::host) look_for_gpu();
  selected_ = select_cases(plan_, options_.filters, choice_, environment_.no_gpu_reason);
  for (const std::string& glob : options_.filters) check_filter(glob, plan_, selected_);
  has_any_case_ = !selected_.empty();
  smallest_ = smallest_real_cases(selected_);
  if (!options_.shard) return;
  const auto can_run = [&] {
    return std::ranges::any_of(selected_,
                               [](const Selected& chosen) { return !chosen.skip_reason; });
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
    const bool can_load = options_.is_embedded || !has_script(settings_.plugins);
    executor_ = options_.in_process && can_load
                    ? std::make_unique<CaseRunner>(settings_)
                    : make_worker_executor(settings_, options_.timeout_s);
  }
  return *executor_;
}

void Supervisor::look_for_gpu() {
  try {
    environment_.devices.push_back(executor().device(BackendKind::cuda, false));
  } catch (const NoDevice& error) {
    const auto trouble = host_fallback_error(options_, error.what());
    if (trouble && !options_.replicate) throw NoDevice{*trouble + "."};
    // With --replicate the run continues with every case skipped, so that `merge` can name the
    // faulty GPU.
    if (trouble) choice_ = DeviceChoice::cuda;
    environment_.no_gpu_reason = trouble.value_or(error.what());
  }
}

// Limits are measured only for a backend on which something is timed.
void Supervisor::describe_devices() {
  for (const BackendKind backend : {BackendKind::cuda, BackendKind::host}) {
    bool is_used = false;
    bool is_timed = false;
    for (const auto& [planned, skip_reason] : selected_) {
      if (skip_reason || planned->variant->backend != backend) continue;
      is_used = true;
      is_timed = is_timed || (planned->timing && !options_.check_only);
    }
    if (!is_used) continue;
    std::erase_if(environment_.devices,
                  [&](const DeviceInfo& device) { return device.backend == backend; });
    environment_.devices.push_back(executor().device(backend, is_timed));
  }
}

Job Supervisor::job_of(const Case& planned) const {
  Job job{planned.id,
          planned.problem->request,
          planned.problem->number,
          planned.variant->name,
          planned.knobs,
          planned.repeat,
          options_.check_only ? std::nullopt : planned.timing,
          std::nullopt,
          options_.audit,
          options_.capture,
          options_.bare_buffers ? Placement::bare : Placement::banded,
          options_.once ? Task::only_launch : Task::full_check,
          InputSet::declared,
          Draw::checked,
          {}};
  if (options_.dump)
    job.dump_folder =
        (fs::path{*options_.dump} / partial_dump_name(planned.id, settings_.seed)).string();
  return job;
}

std::vector<CaseInProgress> Supervisor::run_problem(
    std::span<const InterleavedGroup> groups, const std::function<void(const Case&)>& announce) {
  const auto run_alone = [&](const Job& job) { return executor().run(job); };
  std::vector<CaseInProgress> cases;
  for (const InterleavedGroup& group : groups) {
    if (interrupting_signal() != 0) throw Interrupted{};
    announce(*selected_[group[0]].planned);
    std::vector<Job> jobs;
    for (const std::size_t i : group) jobs.push_back(job_of(*selected_[i].planned));
    for (const Job& job : jobs) {
      std::error_code reported_when_dumping;
      if (job.dump_folder) fs::remove_all(*job.dump_folder, reported_when_dumping);
    }
    const auto ran = jobs.size() == 1 ? std::vector{run_alone(jobs[0])}
                                      : run_interleaved(jobs, executor(), run_alone);
    for (std::size_t i = 0; i < group.size(); ++i) {
      const Case& planned = *selected_[group[i]].planned;
      cases.push_back({jobs[i], scope_of(planned, smallest_.contains(&planned), options_), ran[i]});
    }
    if (ran[0].outcome.audit) break;
  }
  check_further(cases, executor());
  return cases;
}

// The worker is stopped first, so that the sanitizers have the GPU to themselves.
void Supervisor::sanitize(const std::vector<CaseToSanitize>& cases) {
  dismiss();
  if (!cases.empty()) run_sanitizers(cases, settings_, options_, {catalog_, environment_});
}

Outcome Supervisor::check_fully(const Case& planned, const Job& job, const JobResult& result) {
  CaseInProgress checked{job, scope_of(planned, true, options_), result};
  check_further({&checked, 1}, executor());
  if (checked.scope.is_sanitized) sanitize({{job, result.launch_s, &checked.result.outcome}});
  return checked.result.outcome;
}

void Supervisor::record(std::size_t place, const FinishedCase& finished, Unsanitized& unsanitized,
                        Results& results) {
  const Case& planned = *selected_[place].planned;
  CaseResult& result = results.cases[place] = describe_case(planned);
  static_cast<Outcome&>(result) = finished.outcome;
  result.dump = finished.dump;
  if (result.audit) result.audit->is_timed = planned.timing.has_value();
  if (finished.is_bad_input && std::ranges::count(bad_inputs_, result.reason) == 0) {
    bad_inputs_.push_back(result.reason);
  }
  if (finished.awaits_sanitizers)
    unsanitized.insert_or_assign(place,
                                 CaseToSanitize{job_of(planned), finished.launch_s, &result});
}

void Supervisor::record_problem(std::span<const InterleavedGroup> groups,
                                const std::vector<CaseInProgress>& ran, Unsanitized& unsanitized,
                                Results& results) {
  std::vector<FinishedCase> finished;
  for (const InterleavedGroup& group : groups) {
    for (const std::size_t place : group) {
      if (finished.size() == ran.size()) {
        results.cases[place].reason = "the audit used another variant";
        continue;
      }
      const CaseInProgress& current = ran[finished.size()];
      finished.push_back({current.job.id, current.result.outcome,
                          options_.dump
                              ? settle_dump(*options_.dump, current.job.id, settings_.seed)
                              : std::nullopt,
                          current.result.is_bad_input,
                          current.has_passed() && current.scope.is_sanitized && !options_.audit,
                          current.result.launch_s});
      record(place, finished.back(), unsanitized, results);
    }
  }
  if (journal_ != nullptr) journal_->append(finished);
}

// Only the sanitizers' failures go into the journal. A resumed run sanitizes the other cases again,
// or finds them in the cache.
void Supervisor::sanitize_at_the_end(const Unsanitized& unsanitized, Results& results) {
  std::vector<CaseToSanitize> cases;
  for (const auto& [place, pending] : unsanitized) cases.push_back(pending);
  try {
    if (!environment_.interrupted) sanitize(cases);
  } catch (const Interrupted&) {
    environment_.interrupted = true;
  }
  std::vector<FinishedCase> findings;
  for (const auto& [place, pending] : unsanitized) {
    CaseResult& result = results.cases[place];
    if (environment_.interrupted) note_missed_sanitizers(result);
    if (result.is_failure()) findings.push_back({result.id, *pending.outcome, result.dump});
  }
  if (journal_ != nullptr) journal_->append(findings);
}

void Supervisor::add_derived_facts(const Case& planned, CaseResult& result) const {
  if (result.is_failure())
    result.again =
        "gpuharness " + shell_command(arguments_to_repeat(planned, options_, environment_));
  // The device may be missing: a resumed run that is interrupted at once has times from the
  // journal, but has not yet queried its devices.
  const DeviceInfo* device = environment_.device(result.backend);
  if (!result.timing || device == nullptr || !device->limits) return;
  result.throughput =
      throughput_of(planned.problem->work, static_cast<double>(planned.problem->output_bytes),
                    result.arithmetic.tensor_cores, *result.timing, *device->limits);
}

RunIdentity Supervisor::identity() const {
  return identify_run(plan_, selected_, options_, environment_);
}

Results Supervisor::blank_results() const {
  Results results;
  for (const auto& [planned, skip_reason] : selected_) {
    results.cases.push_back(describe_case(*planned));
    results.cases.back().reason = skip_reason.value_or("the run was interrupted");
  }
  return results;
}

Results Supervisor::run(const Progress& progress, Journal* journal) {
  journal_ = journal;
  Results results = blank_results();
  std::vector<InterleavedGroup> groups;
  Unsanitized unsanitized;
  const auto is_finished = [&](std::size_t i) {
    return journal != nullptr && journal->loaded().contains(selected_[i].planned->id);
  };
  for (const InterleavedGroup& group : interleaved_groups(selected_, !options_.check_only)) {
    if (!std::ranges::all_of(group, is_finished)) {
      groups.push_back(group);
      continue;
    }
    for (const std::size_t i : group)
      record(i, journal->loaded().at(selected_[i].planned->id), unsanitized, results);
  }
  run_groups(groups, std::move(unsanitized), progress, results);
  return results;
}

void Supervisor::run_again(const std::set<std::string>& ids, const Progress& progress,
                           Results& results) {
  auto groups = interleaved_groups(selected_, !options_.check_only);
  for (InterleavedGroup& group : groups) {
    std::erase_if(group, [&](std::size_t i) { return results.cases[i].is_failure(); });
  }
  std::erase_if(groups, [&](const InterleavedGroup& group) {
    return std::ranges::none_of(
        group, [&](std::size_t i) { return ids.contains(selected_[i].planned->id); });
  });
  run_groups(groups, {}, progress, results);
}

void Supervisor::run_groups(const std::vector<InterleavedGroup>& groups, Unsanitized unsanitized,
                            const Progress& progress, Results& results) {
  try {
    if (results.environment.started.empty()) describe_devices();
    std::size_t number = 0;
    const auto announce = [&](const Case& planned) {
      progress(++number, groups.size(), planned.id);
    };
    const auto problem_of = [&](const InterleavedGroup& group) {
      return selected_[group[0]].planned->problem->number;
    };
    for (auto first = groups.begin(); first != groups.end();) {
      const auto end = std::find_if(first, groups.end(), [&](const InterleavedGroup& group) {
        return problem_of(group) != problem_of(*first);
      });
      record_problem({first, end}, run_problem({first, end}, announce), unsanitized, results);
      first = end;
    }
    if (!unsanitized.empty()) progress(groups.size(), groups.size(), "compute-sanitizer");
  } catch (const Interrupted&) {
    environment_.interrupted = true;
  }
  sanitize_at_the_end(unsanitized, results);
  dismiss();
  for (std::size_t i = 0; i < selected_.size(); ++i)
    add_derived_facts(*selected_[i].planned, results.cases[i]);

  environment_.wall_s = seconds_since_start();
  results.environment = environment_;
  results.requirements = evaluate_requirements(plan_, options_, results);
}

}  // namespace gpuharness
