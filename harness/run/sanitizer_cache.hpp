// Caches the cases in which compute-sanitizer found nothing, as one empty file for each in the
// user's cache folder. If that folder is not writable, nothing is cached.
#pragma once

#include <filesystem>
#include <string>

#include "harness/engine/job.hpp"
#include "harness/loader/catalog.hpp"

namespace gpuharness {

class SanitizerCache {
 public:
  // The environment's plugins are those of the catalog, in its order.
  SanitizerCache(const Catalog& catalog, const Environment& environment);

  [[nodiscard]] bool is_clean(const std::string& tool, const Job& job) const;
  void note_clean(const std::string& tool, const Job& job) const;

 private:
  [[nodiscard]] std::filesystem::path file_of(const std::string& tool, const Job& job) const;

  const Catalog& catalog_;
  const Environment& environment_;
  std::filesystem::path folder_;
  std::vector<std::string> libraries_;
};

}  // namespace gpuharness
