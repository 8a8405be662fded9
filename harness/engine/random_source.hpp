// The random words behind gh_random: Philox4x64-10, keyed by the seed and the buffer's name.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "gpuharness/abi.h"
#include "harness/backend/digest.hpp"
#include "harness/loader/problem.hpp"

namespace gpuharness {

// Two independent sets of inputs. Constant inputs are the same in both.
enum class Draw : std::uint8_t { checked, decoy };

constexpr auto words_of(Draw /*unused*/) { return std::array{"checked", "decoy"}; }

class RandomSource {
 public:
  RandomSource(const std::vector<BufferSpec>& buffers, std::int64_t seed, Draw draw);
  RandomSource(const RandomSource&) = delete;
  RandomSource& operator=(const RandomSource&) = delete;

  [[nodiscard]] const gh_random* abi() const { return &abi_; }
  // For choices about a buffer that leave its sequence alone.
  [[nodiscard]] std::uint64_t key(std::size_t buffer) const {
    return digest_term(keys_[buffer], seed_);
  }

 private:
  static void words(const void* context, std::uint32_t buffer, std::uint64_t first,
                    std::size_t count, std::uint64_t* out);

  std::uint64_t seed_;
  std::vector<std::uint64_t> keys_;
  gh_random abi_{sizeof abi_, this, words};
};

}  // namespace gpuharness
