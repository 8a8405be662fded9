#include "harness/engine/fingerprints.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>
#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <map>

#include "harness/common/sha256.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

const auto harness_loaded = std::chrono::system_clock::now();

bool is_older_than_this_process(const fs::path& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  return std::chrono::seconds{status.st_ctim.tv_sec} +
             std::chrono::nanoseconds{status.st_ctim.tv_nsec} <
         harness_loaded.time_since_epoch();
}

// With glibc, a library's handle is its link_map.
link_map* loaded_library(const char* name) {
  return static_cast<link_map*>(dlopen(name, RTLD_LAZY | RTLD_NOLOAD));
}

// The library comes first. A null entry is one that could not be found.
std::vector<link_map*> with_all_it_needs(link_map* library) {
  std::vector<link_map*> all{library};
  for (std::size_t next = 0; next < all.size() && all[next] != nullptr; ++next) {
    std::vector<std::size_t> needed;
    std::uintptr_t strings = 0;
    for (const auto* item = all[next]->l_ld; item->d_tag != DT_NULL; ++item) {
      if (item->d_tag == DT_NEEDED) needed.push_back(item->d_un.d_val);
      if (item->d_tag == DT_STRTAB) strings = item->d_un.d_ptr;
    }
    for (const std::size_t offset : needed) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr): ELF keeps addresses as integers
      link_map* const other = loaded_library(reinterpret_cast<const char*>(strings + offset));
      if (std::ranges::count(all, other) == 0) all.push_back(other);
    }
  }
  return all;
}

// A built-in plugin states the digest of itself without its variants: see cmake/plugin.cmake.
std::optional<std::string> digest_of_library(link_map* library) {
  if (library == nullptr || dlsym(library, "Py_Initialize") != nullptr) return std::nullopt;
  void* const stated = dlsym(library, "gpuharness_reference_digest");
  if (Dl_info owner{}; dladdr(stated, &owner) != 0 && owner.dli_fname == library->l_name)
    return static_cast<const char*>(stated);

  static std::map<std::string, std::optional<std::string>> known;
  const auto [place, is_new] = known.try_emplace(library->l_name);
  if (is_new) place->second = digest_of_file(library->l_name);
  return place->second;
}

}  // namespace

std::optional<std::string> digest_of_file(const fs::path& file) {
  if (!is_older_than_this_process(file)) return std::nullopt;
  std::ifstream in{file, std::ios::binary};
  std::vector<char> piece(std::min<std::uintmax_t>(file_size(file) + 1, 1 << 24));
  std::string digests;
  while (in) {
    in.read(piece.data(), std::ssize(piece));
    digests += sha256_in_blocks(std::as_bytes(std::span{piece}.first(in.gcount())));
  }
  if (!in.eof() || !is_older_than_this_process(file)) return std::nullopt;
  return sha256_of(digests);
}

std::optional<std::string> digest_of_code(const LoadedOperation& operation,
                                          const Catalog& catalog) {
  const auto plugin = std::ranges::find(catalog.plugins, operation.plugin, &PluginInfo::name);
  Dl_info holder{};
  std::error_code absent;
  if (plugin == catalog.plugins.end() ||
      dladdr(reinterpret_cast<void*>(operation.abi.reference), &holder) == 0 ||
      !fs::equivalent(holder.dli_fname, plugin->file, absent)) {
    return std::nullopt;
  }
  std::string digests;
  for (link_map* library : with_all_it_needs(loaded_library(holder.dli_fname))) {
    const auto digest = digest_of_library(library);
    if (!digest) return std::nullopt;
    digests += *digest;
  }
  return sha256_of(digests);
}

std::string stamp_of(const fs::path& file) {
  std::error_code absent;
  return fmt::format("{} {}", file_size(file, absent),
                     last_write_time(file, absent).time_since_epoch().count());
}

Named<std::string> stamp_loaded_libraries(const Catalog& catalog) {
  Named<std::string> stamps;
  for (const std::string& file : loaded_libraries_except(catalog.plugins))
    stamps.emplace_back(file, is_older_than_this_process(file) ? stamp_of(file) : "changed");
  return stamps;
}

}  // namespace gpuharness
