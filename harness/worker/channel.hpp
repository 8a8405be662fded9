// The socket between the supervisor and its worker. Each message is a length followed by CBOR.
#pragma once

#include <chrono>
#include <exception>

#include "harness/results/json.hpp"
#include "harness/worker/output_relay.hpp"

namespace gpuharness {

// The file descriptor of the worker's end of the socket.
inline constexpr int worker_descriptor = 3;

class Channel {
 public:
  using Clock = std::chrono::steady_clock;

  struct Closed : std::exception {};
  struct TimedOut : std::exception {};

  // While waiting for a message, the channel also forwards the worker's output through `relay`.
  explicit Channel(int descriptor, OutputRelay* relay = nullptr)
      : descriptor_{descriptor}, relay_{relay} {}
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  // Throws Closed.
  void send(const Json& message) const;

  // Throws Closed, TimedOut, Interrupted or OutputRelay::Flooded.
  [[nodiscard]] Json receive(Clock::time_point deadline = Clock::time_point::max()) const;

 private:
  void read(void* to, std::size_t bytes, Clock::time_point deadline) const;

  int descriptor_;
  OutputRelay* relay_;
};

}  // namespace gpuharness
