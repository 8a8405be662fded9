#include "harness/run/bench.hpp"

#include "harness/common/errors.hpp"
#include "harness/measure/nvtx.hpp"
#include "harness/run/audit.hpp"
#include "harness/run/case_run.hpp"

namespace gpuharness {

Bench::Bench(const BenchSettings& settings, PhaseListener enter)
    : settings_{settings},
      enter_{std::move(enter)},
      catalog_{Catalog::with_built_ins({settings.plugins.begin(), settings.plugins.end()})} {}

Backend& Bench::backend(BackendKind kind) {
  std::unique_ptr<Backend>& opened = backends_[kind];
  if (!opened)
    opened = kind == BackendKind::cuda ? open_cuda_backend(settings_.gpu) : open_host_backend();
  return *opened;
}

DeviceInfo Bench::device(BackendKind kind, bool with_limits) {
  DeviceInfo info = backend(kind).info();
  if (with_limits) {
    const NvtxRange range{"limits"};
    info.limits = backend(kind).measure_limits();
  }
  return info;
}

void Bench::attempt(const Job& job, JobResult& result) {
  const Operation& operation = catalog_.operation(job.problem.op);
  const Variant& variant = operation.variant(job.variant);
  if (variant.backend == BackendKind::cuda && gpu_has_faulted_) {
    throw Unsupported{"an earlier case left the GPU unusable; run without --in-process"};
  }
  Backend& on = backend(variant.backend);
  if (!prepared_ || prepared_number_ != job.problem_number) {
    prepared_.reset();
    prepared_ = std::make_unique<PreparedProblem>(Problem{operation, job.problem}, settings_.seed,
                                                  on, enter_);
    prepared_number_ = job.problem_number;
  }
  run_case(job, variant, *prepared_, on, enter_, result);
  if (job.audit) result.outcome.audit = audit_problem(job, variant, *prepared_, on);
}

JobResult Bench::run(const Job& job) {
  const NvtxRange range{range_name(job.id).c_str()};
  JobResult result;
  Outcome& outcome = result.outcome;
  const auto end_as = [&](Status status, const std::exception& cause) {
    outcome.status = status;
    outcome.reason = cause.what();
  };
  try {
    attempt(job, result);
    outcome.status = Status::passed;
  } catch (const CaseFailure& failure) {
    end_as(Status::failed, failure);
    outcome.details = failure.details();
  } catch (const Unsupported& cause) {
    end_as(Status::skipped, cause);
  } catch (const BadInput& cause) {
    end_as(Status::failed, cause);
    result.is_bad_input = true;
  } catch (const DeviceFault& cause) {
    end_as(Status::crashed, cause);
    result.is_tainted = gpu_has_faulted_ = true;
  } catch (const std::exception& cause) {
    end_as(Status::failed, cause);
    result.is_tainted = true;
  }
  return result;
}

}  // namespace gpuharness
