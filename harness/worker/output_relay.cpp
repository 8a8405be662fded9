#include "harness/worker/output_relay.hpp"

#include <unistd.h>

#include <array>
#include <iostream>

namespace gpuharness {

OutputRelay::~OutputRelay() { close(descriptor_); }

void OutputRelay::drain() {
  std::array<char, 4096> text{};
  while (!is_flooded()) {
    const ssize_t got = read(descriptor_, text.data(), text.size());
    if (got <= 0) return;
    relayed_ += static_cast<std::size_t>(got);
    std::cerr.write(text.data(), got) << (is_flooded() ? "\n" : "");
  }
}

}  // namespace gpuharness
