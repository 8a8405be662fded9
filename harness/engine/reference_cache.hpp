// Keeps the results of slow references in the user's cache folder, between runs.
//
// An entry's name says which call it answers, and its fingerprint covers all that the answer
// depends on. A new answer replaces the old one. If the folder cannot be used, nothing is cached.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "harness/engine/cache_file.hpp"
#include "harness/loader/problem.hpp"

namespace gpuharness {

// One call of an operation's code.
struct CachedCall {
  const Problem& problem;
  Json arguments;                        // all that it is given, but for the problem and buffers
  std::span<const void* const> buffers;  // the contents of each buffer, or null
  CachedArrays results;                  // they start as zeros
  std::uint64_t least_result_bytes = 0;  // known without a look at them
};

class ReferenceCache {
 public:
  // Throws BadInput if GPUHARNESS_CACHE_MIB is not a size.
  explicit ReferenceCache(const Catalog& catalog);

  // Fills in the call's arrays, and returns the rest of its answer, if the cache has it.
  [[nodiscard]] std::optional<Json> load(const CachedCall& call) const;

  // Stores the answer of a call that took this long, if reading it would be quicker. `rest` is
  // asked for only then.
  void store(const CachedCall& call, double seconds, const std::function<Json()>& rest) const;

 private:
  [[nodiscard]] bool may_hold(const CachedCall& call) const;
  [[nodiscard]] std::filesystem::path file_of(const CachedCall& call) const;
  [[nodiscard]] std::optional<std::string> fingerprint_of(const CachedCall& call) const;

  const Catalog& catalog_;
  std::filesystem::path folder_;
  std::uint64_t most_bytes_;
};

}  // namespace gpuharness
