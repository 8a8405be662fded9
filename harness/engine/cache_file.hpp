// One entry of the cache of references: a JSON record, and arrays that are mostly zero.
//
// The file holds the record's hash, the record's length, the record in CBOR, and then the arrays'
// blocks that are not all zero. The record lists those blocks, each with a digest.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <stdexcept>
#include <vector>

#include "harness/results/json.hpp"

namespace gpuharness {

using CachedArrays = std::vector<std::span<std::byte>>;

struct CachedBlock {
  std::size_t array = 0;
  std::size_t offset = 0;
  std::size_t bytes = 0;
  std::uint64_t digest = 0;
};

class CacheFileWriter {
 public:
  explicit CacheFileWriter(CachedArrays arrays);

  [[nodiscard]] std::uint64_t array_bytes() const;
  // The file appears whole or not at all. Throws BadInput if it cannot be written.
  void write(const std::filesystem::path& file, const Json& record) const;

 private:
  CachedArrays arrays_;
  std::vector<CachedBlock> blocks_;
};

class CacheFileReader {
 public:
  struct Damaged : std::exception {};

  // Throws Damaged. The file may be replaced or removed afterwards.
  explicit CacheFileReader(const std::filesystem::path& file);

  [[nodiscard]] const Json& record() const { return header_.at("record"); }
  // The arrays must be all zero. If this throws Damaged, they are so again.
  void read(const CachedArrays& arrays);

 private:
  std::ifstream in_;
  Json header_;
};

// Removes the files that were used longest ago, until the rest take at most this much.
void trim_cache(const std::filesystem::path& folder, std::uint64_t most_bytes);

}  // namespace gpuharness
