#include "harness/run/case_run.hpp"

#include <fmt/format.h>

#include "harness/measure/nvtx.hpp"
#include "harness/measure/timer.hpp"
#include "harness/run/dump.hpp"
#include "harness/run/output_checker.hpp"
#include "harness/run/ready_variant.hpp"

namespace gpuharness {
namespace {

class CaseRun {
 public:
  CaseRun(const Job& job, const Variant& variant, const PreparedProblem& prepared, Backend& backend,
          JobResult& result)
      : job_{job},
        variant_{variant},
        prepared_{prepared},
        backend_{backend},
        result_{result},
        workspace_{backend, prepared.buffers()},
        ready_{variant, job.knobs, prepared, workspace_, backend},
        checker_{prepared, workspace_, backend, ready_.depth(), result.outcome} {
    result.outcome.memory = workspace_.memory_use();
  }

  void check() {
    workspace_.load_others(prepared_.rehearsal_inputs());
    workspace_.reset(finite_poison);
    ready_.launch(nullptr);
    check_surroundings();

    workspace_.load_others(prepared_.inputs());
    for (std::int64_t launch = 0; launch < 2 * job_.repeat; ++launch) {
      const std::byte poison = launch % 2 == 0 ? finite_poison : nan_poison;
      workspace_.reset(poison);
      ready_.launch(nullptr);
      judge(poison, launch == 0 ? "" : fmt::format("in checked launch {}, ", launch + 1));
    }
  }

  Timing time(const TimingRule& rule) {
    const Subject subject{.reset = [&] { workspace_.reset(finite_poison); },
                          .evict_cache = [&] { backend_.evict_cache(); },
                          .launch = [&](StageListener* listener) { ready_.launch(listener); },
                          .check = [&] { judge(finite_poison, "in a timed launch, "); },
                          .synchronises = variant_.synchronises(),
                          .in_place = workspace_.has_in_place_output(),
                          .has_stages = ready_.has_stages()};
    return time_subject(subject, backend_.timeline(), rule);
  }

  void dump() {
    if (job_.dump_folder) dump_outputs(*job_.dump_folder, prepared_, workspace_, backend_);
  }

 private:
  // A write that reached a guard band may have gone further.
  void check_surroundings() {
    backend_.synchronise();
    result_.is_tainted = true;
    workspace_.check_intact();
    result_.is_tainted = false;
  }

  void judge(std::byte poison, const std::string& when) {
    const NvtxRange range{"compare"};
    try {
      check_surroundings();
      checker_.check(poison);
    } catch (const CaseFailure& failure) {
      throw CaseFailure{when + failure.what(), failure.details()};
    }
  }

  const Job& job_;
  const Variant& variant_;
  const PreparedProblem& prepared_;
  Backend& backend_;
  JobResult& result_;
  Workspace workspace_;
  ReadyVariant ready_;
  OutputChecker checker_;
};

}  // namespace

void run_case(const Job& job, const Variant& variant, const PreparedProblem& prepared,
              Backend& backend, const PhaseListener& enter, JobResult& result) {
  const auto in_phase = [&](Phase phase, const auto& body) {
    enter(phase);
    const NvtxRange range{word_of(phase)};
    return body();
  };
  if (job.dump_folder) dump_problem(*job.dump_folder, prepared);
  CaseRun run =
      in_phase(Phase::set_up, [&] { return CaseRun{job, variant, prepared, backend, result}; });

  std::optional<Timing> timing;
  try {
    in_phase(Phase::check, [&] { run.check(); });
    if (const auto& rule = job.timing) {
      timing = in_phase(Phase::timing, [&run, &it = *rule] { return run.time(it); });
    }
  } catch (const CaseFailure&) {
    backend.synchronise();  // so that a fault in what the launch did queue is blamed on it
    run.dump();
    throw;
  }
  run.dump();
  result.outcome.timing = timing;
}

}  // namespace gpuharness
