#include <fmt/format.h>

#include <algorithm>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"
#include "harness/worker/messages.hpp"
#include "harness/worker/worker.hpp"
#include "harness/worker/worker_process.hpp"

namespace gpuharness {
namespace {

using namespace std::chrono_literals;

// For loading the plugins, opening a GPU and measuring its limits.
constexpr double start_timeout_s = 300;

// The worker died, or had to be killed.
struct WorkerLost : std::runtime_error {
  WorkerLost(Status how, const std::string& reason, std::optional<Ending> end = std::nullopt)
      : std::runtime_error{reason}, status{how}, ending{end} {}

  [[nodiscard]] bool touched_guard_page() const {
    return ending && ending->status == exit_guard_page;
  }

  // Makes the error for a worker that was lost in plugin code outside any case. For example,
  // `culprit` is "libmine.so: the plugin" and `when` is "while it was loaded".
  [[nodiscard]] BadInput blame(const std::string& culprit, const char* when) const {
    if (!ending) return BadInput{fmt::format("{} was stopped {}: {}.", culprit, when, what())};
    if (ending->signal == 0 && !touched_guard_page())
      return BadInput{fmt::format("{} called exit {}.", culprit, when)};
    return BadInput{
        fmt::format("{} crashed {}. A debugger on `run --in-process` shows where.", culprit, when)};
  }

  Status status;
  std::optional<Ending> ending;  // if it ended by itself
};

const char* during(Phase phase) {
  constexpr std::array phrases{"while the worker started", "while the inputs were made",
                               "in the reference",         "in the variant's set-up",
                               "in a checked launch",      "in a timed launch",
                               "in the profiled launch"};
  return phrases.at(static_cast<std::size_t>(phase));
}

Channel::Clock::time_point deadline_in(double seconds) {
  return Channel::Clock::now() + std::chrono::duration_cast<Channel::Clock::duration>(
                                     std::chrono::duration<double>{seconds});
}

class WorkerExecutor final : public Executor {
 public:
  WorkerExecutor(RunnerSettings settings, double timeout_s)
      : settings_{std::move(settings)}, timeout_s_{timeout_s} {}

  Catalog describe_plugins() override {
    try {
      return decode<Catalog>(ask({{"catalog", true}}).at("catalog"));
    } catch (const WorkerLost& lost) {
      throw BadInput{fmt::format("{}: {}.", settings_.worker_command.at(0), lost.what())};
    }
  }

  OpenedProblem open_problem(const ProblemRequest& request) override {
    try {
      return decode<OpenedProblem>(ask({{"open", encode(request)}}).at("problem"));
    } catch (const WorkerLost& lost) {
      throw lost.blame(request.op, "while it declared a problem");
    }
  }

  DeviceInfo device(BackendKind backend, bool with_limits) override {
    try {
      return decode<DeviceInfo>(
          ask({{"device", encode(backend)}, {"with_limits", with_limits}}).at("device"));
    } catch (const WorkerLost& lost) {
      throw NoDevice{
          fmt::format("the {} backend is not usable: {}", name_of(backend), lost.what())};
    }
  }

  std::vector<JobResult> run_together(const std::vector<Job>& jobs) override {
    JobResult result;
    try {
      auto results =
          decode<std::vector<JobResult>>(ask({{"jobs", encode(jobs)}}, jobs.size()).at("results"));
      if (std::ranges::any_of(results, &JobResult::is_tainted)) stop_worker(2s);
      return results;
    } catch (const WorkerLost& lost) {
      result.outcome.status = lost.status;
      result.outcome.reason = lost.what();
      result.was_prepared = phase_ > Phase::reference;
      result.made_stray_access = lost.touched_guard_page();
    } catch (const BadInput& cause) {  // a new worker could not load a plugin
      result.outcome.status = Status::failed;
      result.outcome.reason = cause.what();
      result.is_bad_input = true;
    }
    return {jobs.size(), result};
  }

 private:
  Ending stop_worker(std::chrono::milliseconds grace) {
    return std::exchange(worker_, nullptr)->stop(grace);
  }

  // Sends a request and returns the reply. Rethrows a BadInput or NoDevice from the worker, and
  // throws WorkerLost if the worker is lost.
  Json ask(const Json& request, std::size_t cases = 1) {
    Json reply;
    try {
      reply = exchange(request, cases);
    } catch (const WorkerLost& lost) {
      if (loading_.empty()) throw;
      throw lost.blame(std::exchange(loading_, "") + ": the plugin", "while it was loaded");
    }
    loading_.clear();
    if (reply.contains("bad_input"))
      throw BadInput{reply["bad_input"].get<std::string>(), reply.value("setting", "")};
    if (reply.contains("no_device")) throw NoDevice{reply["no_device"].get<std::string>()};
    return reply;
  }

  // Before its reply, the worker says which plugin it is loading, which phase it enters, and how
  // far a long launch has come.
  Json exchange(const Json& request, std::size_t cases) {
    phase_ = Phase::start;
    double allowed_s = start_timeout_s;
    try {
      if (!worker_) {
        worker_ = std::make_unique<WorkerProcess>(settings_.worker_command);
        worker_->channel().send(encode(settings_));
      }
      worker_->relay().start_count();
      worker_->channel().send(request);
      for (auto deadline = deadline_in(allowed_s);;) {
        Json message = worker_->channel().receive(deadline);
        if (message.contains("loading")) {
          loading_ = message["loading"].get<std::string>();
          continue;
        }
        if (message.contains("progress")) {
          report_progress(decode<LaunchProgress>(message["progress"]));
          deadline = deadline_in(allowed_s);
          continue;
        }
        if (!message.contains("phase")) return message;
        phase_ = decode<Phase>(message["phase"]);
        allowed_s = timeout_s_ * static_cast<double>(cases);
        if (phase_ == Phase::inputs || phase_ == Phase::set_up) deadline = deadline_in(allowed_s);
      }
    } catch (const Channel::Closed&) {
      const Ending ending = stop_worker(10s);
      const std::string how =
          ending.status == exit_guard_page ? "an access to a guard page" : ending.text();
      throw WorkerLost{Status::crashed,
                       fmt::format("the process ended with {} {}", how, during(phase_)), ending};
    } catch (const OutputRelay::Flooded&) {
      stop_worker(0s);
      throw WorkerLost{
          Status::failed,
          fmt::format("a flood of output: over {} was printed {}; --in-process allows any amount",
                      format_bytes(OutputRelay::most_bytes), during(phase_))};
    } catch (const Channel::TimedOut&) {
      stop_worker(0s);
      throw WorkerLost{
          Status::timeout,
          fmt::format("timed out after {} s {}; --timeout allows more", allowed_s, during(phase_))};
    }
  }

  RunnerSettings settings_;
  double timeout_s_;
  Phase phase_ = Phase::start;  // the last that the worker reported
  std::string loading_;         // the plugin file that the worker is loading, if any
  std::unique_ptr<WorkerProcess> worker_;
};

}  // namespace

std::unique_ptr<Executor> make_worker_executor(const RunnerSettings& settings, double timeout_s) {
  return std::make_unique<WorkerExecutor>(settings, timeout_s);
}

}  // namespace gpuharness
