// Random numbers that depend on the run's seed, the buffer's name and a position, and nothing else.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "gpuharness/abi.h"

namespace gh {

class Random {
 public:
  Random(const gh_random& source, std::uint32_t buffer, std::uint64_t position)
      : source_{source}, buffer_{buffer}, position_{position} {}

  // One step along the sequence.
  std::uint64_t bits() {
    if (used_ == words_.size()) {
      source_.words(source_.context, buffer_, position_, words_.size(), words_.data());
      position_ += words_.size();
      used_ = 0;
    }
    return words_[used_++];
  }

  // In [0, 1), with a full mantissa.
  double uniform() {
    return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53;
  }

  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  // Standard normal, by Marsaglia's polar method.
  double normal() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    while (true) {
      const double x = uniform(-1, 1);
      const double y = uniform(-1, 1);
      const double square = x * x + y * y;
      if (square >= 1 || square == 0) continue;
      const double scale = std::sqrt(-2 * std::log(square) / square);
      spare_ = y * scale;
      return x * scale;
    }
  }

 private:
  const gh_random& source_;
  std::uint32_t buffer_;
  std::uint64_t position_;
  std::array<std::uint64_t, 64> words_{};
  std::size_t used_ = words_.size();
  double spare_ = 0;
  bool has_spare_ = false;
};

}  // namespace gh
