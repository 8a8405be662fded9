#include "harness/engine/stream_order.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <thread>

#include "harness/common/errors.hpp"

namespace gpuharness {

OrderedLaunch launch_in_order(const std::function<void()>& launch, double hold_s, std::byte poison,
                              Workspace& workspace, Backend& backend) {
  // Long enough for work that ignores the held stream to begin.
  constexpr std::chrono::microseconds head_start{500};
  enum Moment : std::uint8_t { idle, reached, passed, finished };
  std::array<std::uint64_t, 4> digests{};
  const Allocation memory = backend.allocate(sizeof digests);
  const DeviceBytes sums{memory.get(), sizeof digests};
  const auto look = [&](Moment moment) {
    workspace.queue_output_digest(reinterpret_cast<std::uint64_t*>(sums.data()) + moment);
  };

  workspace.reset(finite_poison);
  const std::function<void()> deliver_inputs = workspace.withhold_inputs();
  backend.fill(sums, std::byte{0});
  look(idle);
  backend.synchronise();
  OrderedLaunch found{};
  {
    const TimedRegion region{backend.timeline(), hold_s};
    look(reached);
    deliver_inputs();
    workspace.reset(poison);
    launch();
    look(passed);
    std::this_thread::sleep_for(head_start);
    found.may_use_default_stream = backend.is_default_stream_waiting();
  }
  found.waited = !backend.timeline().finish();
  look(finished);
  backend.read(
      sums, [&](std::size_t, auto data) { std::memcpy(digests.data(), data.data(), data.size()); });

  const std::vector<std::string> cure{
      "Only the harness's stream is timed. Another stream must wait for an event recorded on it,",
      "and it must wait for an event recorded at the end of the other stream's work."};
  if (digests[reached] != digests[idle]) {
    throw CaseFailure{"work on another stream wrote an output before the launch's turn had come",
                      cure};
  }
  if (digests[passed] != digests[finished]) {
    throw CaseFailure{
        "work was left running on another stream, and wrote an output after the launch had ended",
        cure};
  }
  return found;
}

void refuse_default_stream(const std::function<void()>& launch, Backend& backend, bool is_python) {
  try {
    const std::function<void()> replay = backend.timeline().record_graph(launch);
    replay();
    backend.synchronise();
  } catch (const Unsupported&) {
    throw CaseFailure{
        "it queues work on CUDA's default stream, and not on the stream that it was given",
        {is_python
             ? "Launch on the framework's current stream, such as torch.cuda.current_stream()."
             : "Pass on.stream() to every kernel, copy and library handle: kernel<<<grid, block, "
               "0, "
               "on.stream()>>>."}};
  }
}

}  // namespace gpuharness
