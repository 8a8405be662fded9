#include <fcntl.h>

#include <cstdio>

#include "harness/common/errors.hpp"
#include "harness/run/bench.hpp"
#include "harness/run/channel.hpp"
#include "harness/run/worker.hpp"

namespace gpuharness {
namespace {

Json answer(Bench& bench, const Json& request) {
  if (request.contains("job")) return {{"result", encode(bench.run(decode<Job>(request["job"])))}};
  try {
    const auto backend = decode<BackendKind>(request.at("device"));
    return {{"device", encode(bench.device(backend, request.at("with_limits").get<bool>()))}};
  } catch (const BadInput& error) {
    return {{"bad_input", error.what()}};
  } catch (const std::runtime_error& error) {
    return {{"no_device", error.what()}};
  }
}

}  // namespace

void serve_supervisor() {
  fcntl(worker_descriptor, F_SETFD, FD_CLOEXEC);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);  // what a variant prints survives its crash
  const Channel channel{worker_descriptor};
  try {
    Bench bench{decode<BenchSettings>(channel.receive()),
                [&](Phase phase) { channel.send({{"phase", encode(phase)}}); }};
    while (true) channel.send(answer(bench, channel.receive()));
  } catch (const Channel::Closed&) {
    return;
  }
}

}  // namespace gpuharness
