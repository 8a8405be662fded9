#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <iostream>

#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/run/bench.hpp"
#include "harness/run/channel.hpp"
#include "harness/run/worker.hpp"

namespace gpuharness {
namespace {

Json answer(Bench& bench, const Json& request) {
  if (request.contains("jobs")) {
    return {{"results", encode(bench.run_together(decode<std::vector<Job>>(request["jobs"])))}};
  }
  try {
    const auto backend = decode<BackendKind>(request.at("device"));
    return {{"device", encode(bench.device(backend, request.at("with_limits").get<bool>()))}};
  } catch (const BadInput& error) {
    return {{"bad_input", error.what()}};
  } catch (const std::runtime_error& error) {
    return {{"no_device", error.what()}};
  }
}

// Any other fault happens again when this returns, and then ends the process as usual.
void watch_guard_pages() {
  struct sigaction action{};
  action.sa_flags = SA_SIGINFO | static_cast<int>(SA_RESETHAND);
  action.sa_sigaction = [](int /*signal*/, siginfo_t* fault, void* /*context*/) {
    if (fault->si_code == SEGV_ACCERR) _exit(exit_guard_page);
  };
  sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace

void serve_supervisor() {
  fcntl(worker_descriptor, F_SETFD, FD_CLOEXEC);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what a variant prints survives its crash
  const Channel channel{worker_descriptor};
  try {
    const auto settings = decode<BenchSettings>(channel.receive());
    watch_guard_pages();
    Bench bench{settings, [&](Phase phase) { channel.send({{"phase", encode(phase)}}); }};
    while (true) channel.send(answer(bench, channel.receive()));
  } catch (const Channel::Closed&) {
    return;
  }
}

int run_batch_file(const std::filesystem::path& file) {
  const Json batch = Json::from_cbor(open_for_reading(file));
  Bench bench{decode<BenchSettings>(batch.at("settings"))};
  bench.device(BackendKind::cuda, false);
  int status = 0;
  for (const Job& job : decode<std::vector<Job>>(batch.at("jobs"))) {
    const Outcome outcome = bench.run(job).outcome;
    if (outcome.status == Status::passed) continue;
    std::cerr << outcome.reason << '\n';
    status = 1;
  }
  return status;
}

}  // namespace gpuharness
