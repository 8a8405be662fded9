#include "harness/engine/random_source.hpp"

#include "gpuharness/philox.hpp"

namespace gpuharness {

RandomSource::RandomSource(const std::vector<BufferSpec>& buffers, std::int64_t seed, Draw draw)
    : seed_{static_cast<std::uint64_t>(seed)} {
  for (const BufferSpec& buffer : buffers) {
    const bool is_redrawn = draw == Draw::decoy && !buffer.is_constant;
    std::uint64_t key = (is_redrawn ? 2 : 0) + (buffer.is_output ? 1 : 0);
    for (const char letter : buffer.name)
      key = digest_term(key, static_cast<unsigned char>(letter));
    keys_.push_back(key);
  }
}

void RandomSource::words(const void* context, std::uint32_t buffer, std::uint64_t first,
                         std::size_t count, std::uint64_t* out) {
  const auto& self = *static_cast<const RandomSource*>(context);
  const std::array<std::uint64_t, 2> key{self.seed_, self.keys_[buffer]};
  for (std::size_t done = 0; done < count;) {
    const std::uint64_t position = first + done;
    const auto block = gh::philox({position / 4, 0, 0, 0}, key);
    for (std::size_t word = position % 4; word < 4 && done < count; ++word)
      out[done++] = block[word];
  }
}

}  // namespace gpuharness
