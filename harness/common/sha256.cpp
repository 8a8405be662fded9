#include "harness/common/sha256.hpp"

#include <sha2.h>

#include <array>

#include "gpuharness/parallel.hpp"

namespace gpuharness {

std::string sha256_of(std::string_view text) {
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hash{};
  return SHA256Data(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), hash.data());
}

std::string sha256_in_blocks(std::span<const std::byte> memory) {
  constexpr std::size_t block = std::size_t{1} << 18;
  constexpr std::size_t digits = SHA256_DIGEST_STRING_LENGTH - 1;
  std::string hashes((memory.size() + block - 1) / block * digits, ' ');
  gh::parallel_ranges(memory.size(), block, [&](std::size_t begin, std::size_t end) {
    sha256_of({reinterpret_cast<const char*>(&memory[begin]), end - begin})
        .copy(&hashes[begin / block * digits], digits);
  });
  return sha256_of(hashes);
}

}  // namespace gpuharness
