#include <fmt/format.h>

#include <algorithm>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"
#include "harness/run/child_process.hpp"
#include "harness/run/worker.hpp"

namespace gpuharness {
namespace {

using namespace std::chrono_literals;

// For loading the plugins, opening a GPU and measuring its limits.
constexpr double start_timeout_s = 300;

// The worker is gone.
struct Lost : std::runtime_error {
  Lost(Status how, const std::string& reason) : std::runtime_error{reason}, status{how} {}
  Status status;
};

const char* during(Phase phase) {
  constexpr std::array phrases{"while the worker started", "while the inputs were made",
                               "in the reference",         "in the variant's set-up",
                               "in a checked launch",      "in a timed launch",
                               "in the profiled launch"};
  return phrases.at(static_cast<std::size_t>(phase));
}

Channel::Clock::time_point after(double seconds) {
  return Channel::Clock::now() + std::chrono::duration_cast<Channel::Clock::duration>(
                                     std::chrono::duration<double>{seconds});
}

class WorkerExecutor final : public Executor {
 public:
  WorkerExecutor(BenchSettings settings, double timeout_s)
      : settings_{std::move(settings)}, timeout_s_{timeout_s} {}

  DeviceInfo device(BackendKind backend, bool with_limits) override {
    Json reply;
    try {
      reply = ask({{"device", encode(backend)}, {"with_limits", with_limits}});
    } catch (const Lost& lost) {
      throw NoDevice{
          fmt::format("the {} backend is not usable: {}", name_of(backend), lost.what())};
    }
    if (reply.contains("bad_input")) throw BadInput{reply["bad_input"].get<std::string>()};
    if (reply.contains("no_device")) throw NoDevice{reply["no_device"].get<std::string>()};
    return decode<DeviceInfo>(reply.at("device"));
  }

  std::vector<JobResult> run_together(const std::vector<Job>& jobs) override {
    try {
      auto results =
          decode<std::vector<JobResult>>(ask({{"jobs", encode(jobs)}}, jobs.size()).at("results"));
      if (std::ranges::any_of(results, &JobResult::is_tainted)) dismiss(2s);
      return results;
    } catch (const Lost& lost) {
      JobResult result;
      result.outcome.status = lost.status;
      result.outcome.reason = lost.what();
      result.was_prepared = phase_ > Phase::reference;
      return {jobs.size(), result};
    }
  }

 private:
  std::string dismiss(std::chrono::milliseconds patience) {
    return std::exchange(worker_, nullptr)->stop(patience);
  }

  Json ask(const Json& request, std::size_t cases = 1) {
    phase_ = Phase::start;
    double allowed_s = start_timeout_s;
    try {
      if (!worker_) {
        worker_ = std::make_unique<ChildProcess>();
        worker_->channel().send(encode(settings_));
      }
      worker_->relay().start_count();
      worker_->channel().send(request);
      for (auto deadline = after(allowed_s);;) {
        Json message = worker_->channel().receive(deadline);
        if (!message.contains("phase")) return message;
        phase_ = decode<Phase>(message["phase"]);
        allowed_s = timeout_s_ * static_cast<double>(cases);
        if (phase_ == Phase::inputs || phase_ == Phase::set_up) deadline = after(allowed_s);
      }
    } catch (const Channel::Closed&) {
      throw Lost{Status::crashed,
                 fmt::format("the process ended with {} {}", dismiss(10s), during(phase_))};
    } catch (const OutputRelay::Flooded&) {
      dismiss(0s);
      throw Lost{
          Status::failed,
          fmt::format("a flood of output: over {} was printed {}; --in-process allows any amount",
                      format_bytes(OutputRelay::most_bytes), during(phase_))};
    } catch (const Channel::TimedOut&) {
      dismiss(0s);
      throw Lost{Status::timeout, fmt::format("timed out after {} s {}; --timeout allows more",
                                              allowed_s, during(phase_))};
    }
  }

  BenchSettings settings_;
  double timeout_s_;
  Phase phase_ = Phase::start;  // the last that the worker reported
  std::unique_ptr<ChildProcess> worker_;
};

}  // namespace

std::unique_ptr<Executor> make_worker_executor(const BenchSettings& settings, double timeout_s) {
  return std::make_unique<WorkerExecutor>(settings, timeout_s);
}

}  // namespace gpuharness
