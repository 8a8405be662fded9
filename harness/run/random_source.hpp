// The random words behind gh_random: Philox4x64-10, keyed by the seed and the buffer's name.
#pragma once

#include <cstdint>
#include <vector>

#include "gpuharness/abi.h"
#include "harness/loader/problem.hpp"

namespace gpuharness {

// Two independent sets of inputs. Constant inputs are the same in both.
enum class Draw : std::uint8_t { checked, rehearsal };

class RandomSource {
 public:
  RandomSource(const std::vector<BufferSpec>& buffers, std::int64_t seed, Draw draw);
  RandomSource(const RandomSource&) = delete;
  RandomSource& operator=(const RandomSource&) = delete;

  [[nodiscard]] const gh_random* abi() const { return &abi_; }

 private:
  static void words(const void* context, std::uint32_t buffer, std::uint64_t first,
                    std::size_t count, std::uint64_t* out);

  std::uint64_t seed_;
  std::vector<std::uint64_t> keys_;
  gh_random abi_{sizeof abi_, this, words};
};

}  // namespace gpuharness
