#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>

#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/engine/case_runner.hpp"
#include "harness/worker/channel.hpp"
#include "harness/worker/messages.hpp"
#include "harness/worker/worker.hpp"

namespace gpuharness {
namespace {

class Service {
 public:
  explicit Service(const Channel& channel)
      : channel_{channel}, settings_{decode<RunnerSettings>(channel.receive())} {}

  Json answer(const Json& request) {
    try {
      if (request.contains("catalog")) return {{"catalog", encode(runner().describe_plugins())}};
      if (request.contains("open")) {
        const auto problem = decode<ProblemRequest>(request["open"]);
        return {{"problem", encode(runner().open_problem(problem))}};
      }
      if (request.contains("jobs")) {
        const auto jobs = decode<std::vector<Job>>(request["jobs"]);
        return {{"results", encode(runner().run_together(jobs))}};
      }
      return describe_device(request);
    } catch (const BadInput& error) {
      return {{"bad_input", error.what()}, {"setting", error.setting()}};
    }
  }

 private:
  // The plugins are loaded on the first request, so that a failure can be reported in its reply.
  CaseRunner& runner() {
    if (runner_) return *runner_;
    const auto on_phase = [this](Phase phase) { channel_.send({{"phase", encode(phase)}}); };
    const auto on_loading = [this](const std::filesystem::path& file) {
      channel_.send({{"loading", file.string()}});
    };
    runner_ = std::make_unique<CaseRunner>(settings_, on_phase, on_loading);
    on_loading("");
    return *runner_;
  }

  Json describe_device(const Json& request) {
    CaseRunner& loaded = runner();
    try {
      const auto backend = decode<BackendKind>(request.at("device"));
      return {{"device", encode(loaded.device(backend, request.at("with_limits").get<bool>()))}};
    } catch (const BadInput&) {
      throw;
    } catch (const std::runtime_error& error) {
      return {{"no_device", error.what()}};
    }
  }

  const Channel& channel_;
  RunnerSettings settings_;
  std::unique_ptr<CaseRunner> runner_;
};

// Any other SIGSEGV is raised again, and then ends the process as usual.
void watch_guard_pages() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | static_cast<int>(SA_RESETHAND);
  action.sa_sigaction = [](int signal, siginfo_t* fault, void* /*context*/) {
    if (fault->si_code == SEGV_ACCERR) _exit(exit_guard_page);
    std::raise(signal);
  };
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace

void serve_supervisor() {
  fcntl(worker_descriptor, F_SETFD, FD_CLOEXEC);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what a variant prints survives its crash
  const Channel channel{worker_descriptor};
  try {
    Service service{channel};
    watch_guard_pages();
    listen_to_progress(
        [&](const LaunchProgress& progress) { channel.send({{"progress", encode(progress)}}); });
    while (true) channel.send(service.answer(channel.receive()));
  } catch (const Channel::Closed&) {
    return;
  }
}

int run_batch_file(const std::filesystem::path& file) {
  const Json batch = Json::from_cbor(open_for_reading(file));
  CaseRunner runner{decode<RunnerSettings>(batch.at("settings"))};
  runner.device(BackendKind::cuda, false);
  int status = 0;
  for (const Job& job : decode<std::vector<Job>>(batch.at("jobs"))) {
    const Outcome outcome = runner.run(job).outcome;
    if (outcome.status == Status::passed) continue;
    std::cerr << outcome.reason << '\n';
    status = 1;
  }
  return status;
}

}  // namespace gpuharness
