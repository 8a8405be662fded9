// Forwards a worker's output to standard error, up to a limit for each request.
#pragma once

#include <cstddef>
#include <exception>

namespace gpuharness {

class OutputRelay {
 public:
  static constexpr std::size_t most_bytes = 1 << 20;

  struct Flooded : std::exception {};

  // Takes ownership of the read end of a non-blocking pipe.
  explicit OutputRelay(int descriptor) : descriptor_{descriptor} {}
  ~OutputRelay();
  OutputRelay(const OutputRelay&) = delete;
  OutputRelay& operator=(const OutputRelay&) = delete;

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] bool is_flooded() const { return relayed_ > most_bytes; }
  void start_count() { relayed_ = 0; }

  // Forwards all pending output, or stops once the limit is exceeded.
  void drain();

 private:
  int descriptor_;
  std::size_t relayed_ = 0;
};

}  // namespace gpuharness
