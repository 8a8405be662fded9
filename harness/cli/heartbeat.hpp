// Progress for a log: a line now and then, so that a CI job shows life even during one long case.
#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace gpuharness {

class Heartbeat {
 public:
  explicit Heartbeat(double interval_s);

  // What the next lines say. While it is empty there are none.
  void set(const std::string& text);

 private:
  void beat(const std::stop_token& stop, double interval_s);

  std::mutex mutex_;
  std::condition_variable_any stopped_;
  std::string text_;
  std::jthread thread_;
};

}  // namespace gpuharness
