#include "harness/engine/case_runner.hpp"

#include <algorithm>
#include <deque>
#include <tuple>

#include "harness/common/errors.hpp"
#include "harness/engine/audit.hpp"
#include "harness/engine/case_run.hpp"
#include "harness/engine/dump.hpp"
#include "harness/engine/trusted_variant.hpp"
#include "harness/loader/inference.hpp"
#include "harness/measure/nvtx.hpp"

namespace gpuharness {
namespace {

std::vector<std::filesystem::path> plugin_sources(const RunnerSettings& settings) {
  std::vector<std::filesystem::path> sources{settings.plugins.begin(), settings.plugins.end()};
  if (settings.is_embedded) return sources;
  const std::filesystem::path built_in = built_in_plugins();  // a build may have none
  if (exists(built_in) && !is_empty(built_in)) sources.insert(sources.begin(), built_in);
  return sources;
}

}  // namespace

CaseRunner::CaseRunner(const RunnerSettings& settings, PhaseListener enter,
                       const LoadedPlugins::Listener& on_loading)
    : settings_{settings},
      enter_{std::move(enter)},
      plugins_{plugin_sources(settings), on_loading} {
  if (settings.uses_cache) cache_.emplace(plugins_.catalog());
}

OpenedProblem CaseRunner::open_problem(const ProblemRequest& request) {
  const Problem problem = open_for_arrays(plugins_.operation(request.op), request);
  return {problem.request(), problem.spec()};
}

Devices::Opened& CaseRunner::open(BackendKind kind) {
  const bool is_host = kind == BackendKind::host;
  const int index = is_host ? 0 : settings_.gpu.value_or(settings_.local_rank % count_gpus());
  Devices::Opened& opened = devices_.opened[{kind, index}];
  if (!opened.backend)
    opened.backend = is_host ? open_host_backend(settings_.is_embedded) : open_cuda_backend(index);
  return opened;
}

DeviceInfo CaseRunner::device(BackendKind kind, bool with_limits) {
  Devices::Opened& opened = open(kind);
  DeviceInfo info = opened.backend->info();
  if (!with_limits) return info;
  if (!opened.limits) {
    const NvtxRange range{"limits"};
    opened.limits = opened.backend->measure_limits();
  }
  info.limits = opened.limits;
  return info;
}

const PreparedProblem& CaseRunner::prepared(const Job& job, const Backend& backend) {
  const InputChoice choice{settings_.seed, job.input_set, job.draw};
  if (!prepared_ || prepared_number_ != job.problem_number || prepared_->choice() != choice) {
    prepared_.reset();
    enter_(Phase::inputs);
    prepared_ =
        std::make_unique<PreparedProblem>(Problem{plugins_.operation(job.problem.op), job.problem},
                                          choice, backend, cache_ ? &*cache_ : nullptr);
    prepared_number_ = job.problem_number;
  }
  if (prepared_->judge_by(plugins_.variant(job.problem.op, job.variant).arithmetic))
    enter_(Phase::reference);
  if (job.task == Task::unjudged) return *prepared_;
  if (const auto& name = job.problem.expected.variant; name && prepared_->needs_expected_values()) {
    const LoadedVariant& trusted = plugins_.variant(job.problem.op, *name);
    expect_outputs_of(trusted, this->backend(trusted.backend), *prepared_);
  }
  prepared_->state_outputs();
  return *prepared_;
}

void CaseRunner::attempt(const std::vector<Job>& jobs, std::vector<JobResult>& results,
                         std::size_t& current) {
  const Job& first = jobs.front();
  const LoadedVariant& variant = plugins_.variant(first.problem.op, first.variant);
  if (variant.backend == BackendKind::cuda && devices_.gpu_has_faulted) {
    throw Unsupported{std::string{"an earlier case left the GPU unusable; "} +
                      (settings_.is_embedded ? "start a new process" : "run without --in-process")};
  }
  Backend& on = backend(variant.backend);
  on.restore_cache_policy();
  const PreparedProblem& problem = prepared(first, on);

  for (JobResult& result : results) {
    result.was_prepared = true;
    result.is_python = problem.problem().operation().is_python;
    if (problem.is_cached()) result.outcome.cached = {word_of(first.input_set)};
    result.has_input_sets = problem.input_facts().has_input_sets;
    result.unfilled_inputs = problem.input_facts().unfilled;
  }

  std::deque<CaseRun> runs;
  const auto each_in = [&](Phase phase, const auto& step) {
    enter_(phase);
    const NvtxRange range{word_of(phase)};
    for (current = 0; current < jobs.size(); ++current) step(jobs[current]);
    current = 0;
  };
  each_in(Phase::set_up, [&](const Job& job) {
    if (job.dump_folder) dump_problem(*job.dump_folder, problem);
    // Made now, so that the generator's memory does not come on top of the variant's.
    if (job.task == Task::after_decoy) std::ignore = problem.decoy_inputs();
    runs.emplace_back(job, plugins_.variant(job.problem.op, job.variant), problem, on,
                      results[current]);
  });
  try {
    each_in(Phase::check, [&](const Job&) { runs[current].check(); });
    if (first.capture) each_in(Phase::capture, [&](const Job&) { runs[current].capture(); });
    if (first.timing) {
      enter_(Phase::timing);
      const NvtxRange range{word_of(Phase::timing)};
      std::vector<TimedVariant> variants;
      variants.reserve(runs.size());
      for (CaseRun& run : runs) variants.push_back(run.for_timer());
      const auto times = time_variants(variants, on.timeline(), *first.timing, current);
      for (current = 0; current < jobs.size(); ++current) runs[current].accept(times[current]);
    }
  } catch (const CaseFailure& failure) {
    throw runs[current].explain(failure);
  }
  for (current = 0; current < jobs.size(); ++current) runs[current].dump();
  current = 0;
  runs.clear();
  if (first.audit) results[0].outcome.audit = audit_problem(first, variant, problem, on);
}

std::vector<JobResult> CaseRunner::run_together(const std::vector<Job>& jobs) {
  const NvtxRange range{range_name(jobs.size() == 1 ? jobs[0].id : jobs[0].problem.op).c_str()};
  std::vector<JobResult> results(jobs.size());
  std::size_t current = 0;
  const auto end_as = [&](Status status, const std::exception& cause) -> JobResult& {
    for (JobResult& result : results) result.outcome.timing.reset();
    results[current].outcome.status = status;
    results[current].outcome.reason = cause.what();
    return results[current];
  };
  try {
    attempt(jobs, results, current);
    for (JobResult& result : results) result.outcome.status = Status::passed;
  } catch (const CaseFailure& failure) {
    end_as(Status::failed, failure).outcome.details = failure.details();
  } catch (const Unsupported& cause) {
    end_as(Status::skipped, cause);
  } catch (const BadInput& cause) {
    end_as(Status::failed, cause).is_bad_input = true;
  } catch (const DeviceFault& cause) {
    JobResult& result = end_as(Status::crashed, cause);
    result.is_tainted = devices_.gpu_has_faulted = true;
    result.made_stray_access = std::ranges::any_of(devices_.opened, [](const auto& device) {
      return device.second.backend && device.second.backend->has_illegal_address_fault();
    });
  } catch (const std::exception& cause) {
    end_as(Status::failed, cause).is_tainted = true;
  }
  return results;
}

}  // namespace gpuharness
