#include "harness/run/case_run.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <thread>

#include "harness/common/text.hpp"
#include "harness/measure/nvtx.hpp"
#include "harness/run/diagnosis.hpp"
#include "harness/run/dump.hpp"
#include "harness/run/stream_order.hpp"

namespace gpuharness {
namespace {

// That folder has a link from each thread's.
std::size_t thread_count() {
  struct stat folder{};
  stat("/proc/self/task", &folder);
  return folder.st_nlink;
}

}  // namespace

CaseRun::CaseRun(const Job& job, const Variant& variant, const PreparedProblem& prepared,
                 Backend& backend, JobResult& result)
    : job_{job},
      variant_{variant},
      prepared_{prepared},
      backend_{backend},
      result_{result},
      threads_at_first_{thread_count()},
      workspace_{backend, prepared.buffers(), job.placement},
      ready_{variant, job.knobs, prepared, workspace_, backend},
      checker_{prepared, workspace_, backend, ready_.depth(), result.outcome} {
  result.outcome.memory = workspace_.memory_use();
}

void CaseRun::rehearse() {
  workspace_.load_others(prepared_.rehearsal_inputs());
  if (variant_.backend == BackendKind::host && prepared_.spare_rehearsal_inputs())
    workspace_.forget_loaded();
  workspace_.reset(finite_poison);
  const std::uint64_t unwritten = workspace_.output_digest();
  ready_.launch(nullptr);
  check_surroundings();

  const auto varies = [](const BufferSpec& it) { return !it.is_output && !it.is_constant; };
  const std::uint64_t written = workspace_.output_digest();
  if (written != unwritten && std::ranges::any_of(prepared_.buffers(), varies))
    rehearsed_ = written;
}

void CaseRun::check() {
  rehearse();
  workspace_.load_others(prepared_.inputs());
  const auto launch = [&] { ready_.launch(nullptr); };
  for (std::int64_t number = 1; number <= 2 * job_.repeat; ++number) {
    const std::byte poison = number % 2 == 1 ? finite_poison : nan_poison;
    workspace_.reset(poison);
    backend_.synchronise();
    if (number == 2 && variant_.backend == BackendKind::cuda) {
      launch_in_order(launch, variant_.synchronises(), workspace_, backend_);
    } else {
      launch();
    }
    judge(poison, number == 1 ? "" : fmt::format("in checked launch {}, ", number));
  }
}

// While every launch gives the same bits, judging one costs only a digest.
Subject CaseRun::subject() {
  const std::string when = "in a timed launch, ";
  return {.reset = [this] { workspace_.reset(finite_poison); },
          .evict_cache = [this] { backend_.evict_cache(); },
          .launch = [this](StageListener* listener) { ready_.launch(listener); },
          .check = [this, when] { judge(finite_poison, when); },
          .glance =
              [this, when] {
                if (checker_.distinct_results() == 1 && !checker_.has_passed())
                  judge(finite_poison, when);
              },
          .synchronises = variant_.synchronises(),
          .in_place = workspace_.has_in_place_output(),
          .has_stages = ready_.has_stages()};
}

// The cache may keep as much as it holds of what was written.
void CaseRun::accept(const Timed& timed) {
  const gh_work& work = prepared_.problem().spec().work;
  const auto cache = static_cast<double>(backend_.info().cache_bytes);
  const bool is_large = static_cast<double>(workspace_.memory_use().buffer_bytes) > 4 * cache;
  const double bandwidth = backend_.theoretical_bandwidth();
  if (is_large && work.nominal == 0 && work.bytes - cache > bandwidth * timed.timing.median_s) {
    throw CaseFailure{
        fmt::format(
            "it cannot have moved {} in {}: that beats the memory's theoretical bandwidth of {}",
            format_bytes(work.bytes), format_seconds(timed.timing.median_s),
            format_rate(bandwidth, "B/s")),
        {"It skips work that these inputs do not miss, or the operation overstates its bytes."}};
  }
  result_.outcome.timing = timed.timing;
  if (timed.why_no_graph && variant_.backend == BackendKind::cuda) {
    result_.outcome.details.push_back("It cannot be recorded as a graph: " + *timed.why_no_graph);
    result_.is_tainted = true;
  }
}

// A profiler sees only the ranges that open while it records.
void CaseRun::capture() {
  workspace_.reset(finite_poison);
  backend_.evict_cache();
  backend_.synchronise();
  backend_.capture(true);
  {
    const NvtxRange of_case{range_name(job_.id).c_str()};
    const NvtxRange of_phase{word_of(Phase::capture)};
    ready_.launch(nullptr);
    backend_.synchronise();
  }
  backend_.capture(false);
  judge(finite_poison, "in the profiled launch, ");
}

void CaseRun::dump() {
  if (job_.dump_folder) dump_outputs(*job_.dump_folder, prepared_, workspace_, backend_);
}

// A thread that outlasts its case could write into the next one's memory.
bool CaseRun::has_left_work_running() {
  if (variant_.backend != BackendKind::host || thread_count() <= threads_at_first_) return false;
  result_.is_tainted = true;
  const std::uint64_t before = workspace_.output_digest();
  std::this_thread::sleep_for(std::chrono::milliseconds{200});
  return workspace_.output_digest() != before;
}

CaseFailure CaseRun::explain(const CaseFailure& failure) {
  backend_.synchronise();  // so that a fault in what the launch did queue is blamed on it
  dump();
  std::optional<std::string> cause;
  if (has_left_work_running()) {
    cause =
        "work was left running on another thread, and wrote an output after the launch had ended";
  } else if (failed_under_) {
    const WrongLaunch wrong{*failed_under_, workspace_.output_digest() == rehearsed_,
                            result_.outcome};
    cause = diagnose(wrong, ready_, prepared_, workspace_, backend_);
  }
  return cause ? CaseFailure{fmt::format("{}; {}", failure.what(), *cause), failure.details()}
               : failure;
}

// A write that reached a guard band may have gone further.
void CaseRun::check_surroundings() {
  backend_.synchronise();
  result_.is_tainted = true;
  workspace_.check_intact();
  result_.is_tainted = false;
}

void CaseRun::judge(std::byte poison, const std::string& when) {
  const NvtxRange range{"compare"};
  try {
    check_surroundings();
    failed_under_ = poison;
    checker_.check(poison);
    failed_under_.reset();
    if (variant_.is_reproducible() && checker_.distinct_results() > 1) {
      throw CaseFailure{
          "its bits differ from an earlier launch's, though it declares itself reproducible"};
    }
  } catch (const CaseFailure& failure) {
    throw CaseFailure{when + failure.what(), failure.details()};
  }
}

}  // namespace gpuharness
