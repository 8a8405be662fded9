#include "harness/cli/heartbeat.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdio>

#include "harness/common/text.hpp"
#include "harness/run/description.hpp"

namespace gpuharness {

// The thread inherits blocked signals, so that an interrupt always wakes the main thread.
Heartbeat::Heartbeat(double interval_s) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  thread_ =
      std::jthread{[this, interval_s](const std::stop_token& stop) { beat(stop, interval_s); }};
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Heartbeat::set(const std::string& text) {
  const std::scoped_lock lock{mutex_};
  text_ = text;
}

void Heartbeat::beat(const std::stop_token& stop, double interval_s) {
  std::unique_lock lock{mutex_};
  while (!stopped_.wait_for(lock, stop, std::chrono::duration<double>{interval_s},
                            [&] { return stop.stop_requested(); })) {
    if (text_.empty()) continue;
    const std::string line =
        fmt::format("{} (running for {:.0f} s)\n", printable(text_), seconds_since_start());
    std::ignore = std::fputs(line.c_str(), stderr);
  }
}

}  // namespace gpuharness
