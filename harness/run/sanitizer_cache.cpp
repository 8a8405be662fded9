#include "harness/run/sanitizer_cache.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "harness/common/cache_folder.hpp"
#include "harness/common/sha256.hpp"
#include "harness/common/version.hpp"
#include "harness/loader/scripts.hpp"
#include "harness/worker/messages.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

// A plugin's kernels may live in a library that it links, which its own hash does not cover.
std::vector<std::string> describe_other_libraries(const Catalog& catalog) {
  std::vector<std::string> descriptions;
  for (const fs::path file : catalog.other_libraries) {
    std::error_code absent;
    const auto changed = fs::last_write_time(file, absent).time_since_epoch().count();
    descriptions.push_back(fmt::format("{} {}", file.filename().string(), changed));
  }
  return descriptions;
}

}  // namespace

SanitizerCache::SanitizerCache(const Catalog& catalog, const Environment& environment)
    : catalog_{catalog},
      environment_{environment},
      folder_{cache_folder("sanitizer")},
      libraries_{describe_other_libraries(catalog)} {}

fs::path SanitizerCache::file_of(const std::string& tool, const Job& job) const {
  Json key{tool, build_info.code_digest, libraries_, job.id, encode(job.knobs)};
  if (const DeviceInfo* gpu = environment_.device(BackendKind::cuda))
    key.push_back({gpu->name, encode(gpu->driver)});
  for (std::size_t i = 0; i < catalog_.plugins.size(); ++i) {
    if (std::ranges::count(catalog_.plugins[i].operations, job.problem.op) != 0)
      key.push_back(environment_.plugins.at(i).sha256);
  }
  return folder_ / sha256_of(json_text(key, -1));
}

bool SanitizerCache::is_clean(const std::string& tool, const Job& job) const {
  // A script's kernels may come from any file that it imports.
  const auto has_python_code = [&](const PluginInfo& plugin) {
    return is_script(plugin.file) && std::ranges::count(plugin.operations, job.problem.op) != 0;
  };
  if (std::ranges::any_of(catalog_.plugins, has_python_code)) return false;
  std::error_code unreachable;
  return folder_.is_absolute() && fs::exists(file_of(tool, job), unreachable);
}

void SanitizerCache::note_clean(const std::string& tool, const Job& job) const {
  if (!folder_.is_absolute()) return;
  std::error_code unwritable;
  fs::create_directories(folder_, unwritable);
  const std::ofstream empty{file_of(tool, job)};
}

}  // namespace gpuharness
