#include "harness/run/stream_order.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <thread>

#include "harness/common/errors.hpp"

namespace gpuharness {

void launch_in_order(const std::function<void()>& launch, bool synchronises,
                     const Workspace& workspace, Backend& backend) {
  // Long enough for work that ignores the held stream to begin.
  constexpr std::chrono::microseconds head_start{500};
  enum Moment : std::uint8_t { idle, reached, passed, finished };
  std::array<std::uint64_t, 4> digests{};
  const Allocation memory = backend.allocate(sizeof digests);
  const DeviceBytes sums{memory.get(), sizeof digests};
  const auto look = [&](Moment moment) {
    workspace.queue_output_digest(reinterpret_cast<std::uint64_t*>(sums.data()) + moment);
  };

  backend.fill(sums, std::byte{0});
  look(idle);
  backend.synchronise();
  {
    const Stretch stretch{backend.timeline(), !synchronises};
    look(reached);
    launch();
    look(passed);
    std::this_thread::sleep_for(head_start);
  }
  backend.synchronise();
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
}

}  // namespace gpuharness
