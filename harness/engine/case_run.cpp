#include "harness/engine/case_run.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "harness/common/text.hpp"
#include "harness/engine/defence_names.hpp"
#include "harness/engine/dump.hpp"
#include "harness/engine/elapsed.hpp"
#include "harness/engine/memory_growth.hpp"
#include "harness/engine/stream_order.hpp"
#include "harness/engine/timing_review.hpp"
#include "harness/measure/nvtx.hpp"

namespace gpuharness {
namespace {

// The link count of /proc/self/task grows by one for each thread.
std::size_t thread_count() {
  struct stat folder{};
  stat("/proc/self/task", &folder);
  return folder.st_nlink;
}

}  // namespace

CaseRun::CaseRun(const Job& job, const LoadedVariant& variant, const PreparedProblem& prepared,
                 Backend& backend, JobResult& result)
    : job_{job},
      variant_{variant},
      prepared_{prepared},
      backend_{backend},
      result_{result},
      threads_at_first_{thread_count()},
      workspace_{backend, prepared.buffers(), job.placement},
      ready_{variant, job.knobs, prepared, workspace_, backend},
      checker_{prepared, workspace_, backend, ready_.depth(), variant.arithmetic, result.outcome},
      waits_for_gpu_{variant.synchronises()} {
  result.outcome.memory = workspace_.memory_use();
  checker_.add_passed(job.passed_digests);
}

void CaseRun::launch_decoy() {
  workspace_.load_others(prepared_.decoy_inputs());
  if (variant_.backend == BackendKind::host && prepared_.spare_decoy_inputs())
    workspace_.forget_loaded();
  workspace_.reset(finite_poison);
  const std::uint64_t unwritten = workspace_.output_digest();
  ready_.launch(nullptr);
  check_surroundings();

  const auto varies = [](const BufferSpec& buffer) {
    return !buffer.is_output && !buffer.is_constant;
  };
  const std::uint64_t written = workspace_.output_digest();
  if (written != unwritten && std::ranges::any_of(prepared_.buffers(), varies))
    decoy_digest_ = written;
}

void CaseRun::check() {
  if (job_.task == Task::after_decoy) launch_decoy();
  workspace_.load_others(prepared_.inputs());
  if (job_.task == Task::unjudged) {
    workspace_.reset(finite_poison);
    ready_.launch(nullptr);
    backend_.synchronise();
    return;
  }
  // An autotuner launches many times, which spoils an output that is computed in place.
  const bool needs_warm_up = job_.task == Task::full_check || workspace_.has_in_place_output();
  if (variant_.is_python && needs_warm_up && job_.task != Task::after_decoy) ready_.warm_up();
  if (job_.task == Task::only_launch) {
    check_only_launch();
    return;
  }
  launch_and_judge(finite_poison, decoy_digest_ ? "after a launch on other data, " : "");
  result_.ignored_the_decoy = decoy_digest_ && workspace_.output_digest() == decoy_digest_;
  result_.zero_check = checker_.zero_check();
  if (job_.task != Task::full_check) return;
  check_in_full();
  result_.passed_digests.assign(checker_.passed_digests().begin(), checker_.passed_digests().end());
}

// NaN shows an unwritten real in one launch. Only an integer that may equal the poison needs more.
void CaseRun::check_only_launch() {
  launch_and_judge(nan_poison, "");
  result_.zero_check = checker_.zero_check();
  check_that_all_is_written();
  add_defences_of_every_launch();
  std::vector left_out{defence::decoy_launch, defence::guard_pages};
  if (variant_.backend == BackendKind::cuda) {
    left_out.insert(left_out.end(),
                    {defence::stream_order, defence::competing_kernel, defence::memory_growth,
                     defence::memcheck, defence::racecheck});
  }
  for (const char* name : left_out)
    entry(result_.outcome.defences_not_run, name) = "--once makes one launch";
}

void CaseRun::add_defences_of_every_launch() {
  Outcome& outcome = result_.outcome;
  for (const char* name : {defence::poison, defence::unchanged_inputs}) add_defence(outcome, name);
  if (job_.placement != Placement::bare) add_defence(outcome, defence::guard_bands);
}

// After the first launch come pairs. On a GPU the first of a pair has its inputs delivered late,
// and the second runs beside a competing kernel.
void CaseRun::check_in_full() {
  Outcome& outcome = result_.outcome;
  const bool is_on_gpu = variant_.backend == BackendKind::cuda;
  const bool can_hold = backend_.timeline().can_hold();
  const auto prepare = [&](std::int64_t number) {
    workspace_.change_input_bands(static_cast<std::size_t>(number - 1));
    return fmt::format("in checked launch {}, ", number);
  };
  Footprint before;
  for (std::int64_t number = 2; number <= 2 * job_.repeat; number += 2) {
    if (can_hold && number == 2) {
      check_stream_order(prepare(number));
    } else {
      launch_and_judge(nan_poison, prepare(number));
    }
    if (number == 2) before = backend_.footprint();
    if (can_hold) {
      check_beside_competitor(prepare(number + 1));
    } else {
      launch_and_judge(finite_poison, prepare(number + 1));
    }
  }
  if (backend_.footprint() != before) {
    result_.is_tainted = true;  // what has leaked stays with the process
    refuse_memory_growth(
        [&] {
          workspace_.reset(finite_poison);
          ready_.launch(nullptr);
        },
        backend_);
    result_.is_tainted = false;
    judge(finite_poison, "in a later checked launch, ");
  }
  check_that_all_is_written();

  add_defences_of_every_launch();
  if (is_on_gpu) add_defence(outcome, defence::memory_growth);
  if (is_on_gpu && !can_hold) {
    for (const char* name : {defence::stream_order, defence::competing_kernel})
      entry(outcome.defences_not_run, name) = "launches are synchronous here, as under a profiler";
  }
}

void CaseRun::launch_and_judge(std::byte poison, const std::string& when, bool is_last_chance) {
  workspace_.reset(poison);
  backend_.synchronise();
  const auto start = std::chrono::steady_clock::now();
  ready_.launch(nullptr);
  launch_call_s_ = seconds_since(start);
  backend_.synchronise();
  const double launch_s = seconds_since(start);
  result_.launch_s = result_.launch_s > 0 ? std::min(result_.launch_s, launch_s) : launch_s;
  judge(poison, when, is_last_chance);
}

// A hold that gives up shows that the launch waits for the GPU, unless the host was merely slow. So
// a second, longer one must give up too.
void CaseRun::check_stream_order(const std::string& when) {
  const auto launch = [&] { ready_.launch(nullptr); };
  const auto attempt = [&](double hold_s) {
    const OrderedLaunch found =
        launch_in_order(launch, std::min(hold_s, longest_hold_s), nan_poison, workspace_, backend_);
    judge(nan_poison, when + "whose inputs arrived only in its turn on the stream, ");
    return found;
  };
  try {
    const double hold_s = waits_for_gpu_ ? 0.002 : 0.02 + 2 * launch_call_s_;
    OrderedLaunch found = attempt(hold_s);
    if (found.waited && !waits_for_gpu_) found = attempt(5 * hold_s);
    waits_for_gpu_ = waits_for_gpu_ || found.waited;
    if (found.may_use_default_stream && !waits_for_gpu_) {
      workspace_.reset(nan_poison);
      result_.is_tainted = true;
      refuse_default_stream(launch, backend_, variant_.is_python);
      judge(nan_poison, when);
    }
    add_defence(result_.outcome, defence::stream_order);
  } catch (const Unsupported& cause) {
    entry(result_.outcome.defences_not_run, defence::stream_order) = cause.what();
    launch_and_judge(nan_poison, when);
  }
}

void CaseRun::check_beside_competitor(const std::string& when) {
  workspace_.reset(finite_poison);
  const auto start = std::chrono::steady_clock::now();
  {
    const TimedRegion region{backend_.timeline(), waits_for_gpu_ ? 0 : longest_hold_s};
    backend_.queue_competitor();
    ready_.launch(nullptr);
  }
  backend_.synchronise();
  result_.launch_s = std::min(result_.launch_s, seconds_since(start));
  judge(finite_poison, when + "beside a competing kernel, ");
  add_defence(result_.outcome, defence::competing_kernel);
}

// A right byte may equal the poison twice by chance, but hardly ten different poisons.
void CaseRun::check_that_all_is_written() {
  constexpr std::array<std::uint8_t, 8> poisons{0x5a, 0xa7, 0x36, 0xc9, 0x1d, 0xe2, 0x93, 0x4c};
  for (const std::uint8_t poison : poisons) {
    if (checker_.may_be_unwritten())
      launch_and_judge(std::byte{poison}, "", poison == poisons.back());
  }
}

// While every launch gives the same bits, judging one costs only a digest.
TimedVariant CaseRun::for_timer() {
  const std::string when = "in a timed launch, ";
  return {.reset = [this] { workspace_.reset(finite_poison); },
          .evict_cache = [this] { backend_.evict_cache(); },
          .launch = [this](StageListener* listener) { ready_.launch_alone(listener); },
          .check =
              [this, when] {
                ready_.collect();
                judge(finite_poison, when);
              },
          .check_if_changed =
              [this, when] {
                if (checker_.passed_digests().size() != 1) return;
                ready_.collect();
                if (!checker_.has_passed()) judge(finite_poison, when);
              },
          .synchronises = waits_for_gpu_,
          .has_own_stream = variant_.has_own_stream(),
          .in_place = workspace_.has_in_place_output(),
          .has_stages = ready_.has_stages()};
}

void CaseRun::accept(Timed timed) {
  timed.timing.setup_s = ready_.setup_s();
  review_timing(timed, prepared_, backend_, result_.outcome);
  // A capture that fails can leave the stream unusable.
  if (timed.why_no_graph && variant_.backend == BackendKind::cuda) result_.is_tainted = true;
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
    ready_.launch_alone(nullptr);
    backend_.synchronise();
  }
  backend_.capture(false);
  ready_.collect();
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
  } else if (wrong_launch_ && job_.task != Task::only_launch &&
             !checker_.has_touched()) {  // zeroed outputs would hide that fault
    cause = diagnose(*wrong_launch_, ready_, prepared_, workspace_, backend_);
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

void CaseRun::judge(std::byte poison, const std::string& when, bool is_last_chance) {
  const NvtxRange range{"compare"};
  try {
    check_surroundings();
    try {
      checker_.check(poison, is_last_chance);
    } catch (const CaseFailure&) {
      wrong_launch_.emplace(WrongLaunch{
          poison, is_last_chance, workspace_.output_digest() == decoy_digest_, result_.outcome});
      throw;
    }
    if (variant_.is_reproducible() && job_.task == Task::full_check &&
        checker_.passed_digests().size() > 1) {
      throw CaseFailure{
          "its bits differ from an earlier launch's, though it declares itself reproducible"};
    }
  } catch (const CaseFailure& failure) {
    throw CaseFailure{when + failure.what(), failure.details()};
  }
}

}  // namespace gpuharness
