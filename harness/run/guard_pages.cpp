#include "harness/run/guard_pages.hpp"

#include <fmt/format.h>

#include "harness/run/worker.hpp"

namespace gpuharness {
namespace {

bool is_stray_access(const Outcome& outcome) {
  return outcome.status == Status::crashed &&
         (outcome.reason.find("cudaErrorIllegalAddress") != std::string::npos ||
          outcome.reason.find(guard_page_words) != std::string::npos);
}

}  // namespace

JobResult run_between_guard_pages(Job job, Executor& executor, bool may_misalign) {
  const auto run = [&](Placement placement) {
    job.placement = placement;
    JobResult result = executor.run(job);
    if (is_stray_access(result.outcome)) {
      result.outcome.reason =
          fmt::format("with unmapped pages {} of its buffers, a read or write strayed: {}",
                      placement == Placement::start_fenced ? "before the start" : "past the end",
                      result.outcome.reason);
    }
    return result;
  };
  JobResult first = run(Placement::end_fenced);
  if (first.outcome.status != Status::passed) return first;

  job.timing.reset();
  job.dump_folder.reset();
  job.repeat = 1;
  if (JobResult start = run(Placement::start_fenced); start.outcome.is_failure()) return start;
  if (!may_misalign) return first;
  const JobResult exact = run(Placement::end_exact);
  return is_stray_access(exact.outcome) ? exact : first;
}

}  // namespace gpuharness
