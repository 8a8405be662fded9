// Messages between the supervisor and its worker: CBOR, each behind its length, over a socket.
#pragma once

#include <chrono>
#include <exception>

#include "harness/results/json.hpp"
#include "harness/worker/output_relay.hpp"

namespace gpuharness {

// Where a worker finds its end of the socket.
inline constexpr int worker_descriptor = 3;

class Channel {
 public:
  using Clock = std::chrono::steady_clock;

  struct Closed : std::exception {};
  struct TimedOut : std::exception {};

  // The relay is served while a message is awaited.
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
