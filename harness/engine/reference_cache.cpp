#include "harness/engine/reference_cache.hpp"

#include <algorithm>
#include <cfenv>
#include <limits>

#include "harness/common/cache_folder.hpp"
#include "harness/common/sha256.hpp"
#include "harness/common/version.hpp"
#include "harness/engine/fingerprints.hpp"
#include "harness/results/json_decode.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

// What a hit costs: opening the entry, and hashing or reading each byte.
constexpr double hit_s = 0.01;
constexpr double hit_bytes_per_s = 500e6;

constexpr std::size_t most_named_files = 1000;

std::uint64_t cache_limit_bytes() {
  constexpr const char* name = "GPUHARNESS_CACHE_MIB";
  const char* text = std::getenv(name);
  const bool is_set = text != nullptr && *text != '\0';
  return static_cast<std::uint64_t>(is_set ? integer_setting(name, text, 0, 1 << 30) : 4096) << 20;
}

std::string sha256_of_json(const Json& json) {
  std::string bytes;
  Json::to_cbor(json, bytes);
  return sha256_of(bytes);
}

// The files that the path parameters name, and those in the folders that they name.
std::vector<fs::path> named_files(const Problem& problem) {
  std::vector<fs::path> files;
  for (const Parameter& parameter : problem.spec().parameters) {
    const auto written = problem.request().params.find(parameter.name);
    if (!parameter.is_path || written == problem.request().params.end() || written->second.empty())
      continue;
    const fs::path path = problem.request().resolve(written->second);
    if (!is_directory(path)) {
      files.push_back(path);
      continue;
    }
    for (const auto& file :
         fs::recursive_directory_iterator{path, fs::directory_options::follow_directory_symlink}) {
      if (!file.is_directory()) files.push_back(file);
      if (files.size() > most_named_files) throw std::runtime_error{"too many files to hash"};
    }
  }
  std::ranges::sort(files);
  return files;
}

std::uint64_t bytes_to_hash(const CachedCall& call) {
  std::uint64_t bytes = 0;
  for (const fs::path& file : named_files(call.problem)) bytes += file_size(file);
  for (std::size_t i = 0; i < call.buffers.size(); ++i) {
    if (call.buffers[i] != nullptr) bytes += call.problem.spec().buffers[i].bytes();
  }
  return bytes;
}

// Loading a library that was built with -ffast-math turns this on for the whole process.
bool flushes_subnormals() {
  const volatile double smallest_normal = std::numeric_limits<double>::min();
  return smallest_normal / 2 == 0;
}

}  // namespace

ReferenceCache::ReferenceCache(const Catalog& catalog)
    : catalog_{catalog}, folder_{cache_folder("references")}, most_bytes_{cache_limit_bytes()} {}

// A Python reference may depend on any file that it imports.
bool ReferenceCache::may_hold(const CachedCall& call) const {
  return folder_.is_absolute() && most_bytes_ > 0 && !call.problem.operation().is_python;
}

fs::path ReferenceCache::file_of(const CachedCall& call) const {
  const ProblemRequest& request = call.problem.request();
  Json name{request.op, request.params, request.inputs, call.arguments};
  for (const auto& [input, distribution] : request.distributions)
    name.push_back({input, word_of(distribution.kind), distribution.arguments});
  return folder_ / sha256_of_json(name);
}

std::optional<std::string> ReferenceCache::fingerprint_of(const CachedCall& call) const {
  const auto code = digest_of_code(call.problem.operation(), catalog_);
  if (!code) return std::nullopt;
  Json all{file_of(call).filename(), *code, build_info.code_digest, std::fegetround(),
           flushes_subnormals()};
  const ProblemSpec& spec = call.problem.spec();
  for (const Parameter& parameter : spec.parameters)
    all.push_back({parameter.name, encode(parameter.value)});
  for (const fs::path& file : named_files(call.problem)) {
    const auto digest = digest_of_file(file);
    if (!digest) return std::nullopt;
    all.push_back({file.lexically_proximate(call.problem.request().folder), *digest});
  }
  for (std::size_t i = 0; i < call.buffers.size(); ++i) {
    const BufferSpec& buffer = spec.buffers[i];
    all.push_back({buffer.name, buffer.layout.type, buffer.layout.shape, buffer.padding});
    if (const auto* data = static_cast<const std::byte*>(call.buffers[i]))
      all.push_back(sha256_in_blocks({data, buffer.bytes()}));
  }
  return sha256_of_json(all);
}

std::optional<Json> ReferenceCache::load(const CachedCall& call) const {
  if (!may_hold(call)) return std::nullopt;
  const fs::path file = file_of(call);
  std::error_code ignored;
  if (!exists(file, ignored)) return std::nullopt;
  try {
    CacheFileReader reader{file};
    const Json& record = reader.record();
    const auto fingerprint = fingerprint_of(call);
    if (!fingerprint || record.at("fingerprint") != *fingerprint) return std::nullopt;
    for (const auto& [library, stamp] : decode<Named<std::string>>(record.at("libraries"))) {
      if (stamp_of(library) != stamp) return std::nullopt;
    }
    reader.read(call.results);
    last_write_time(file, fs::file_time_type::clock::now(), ignored);
    return record.at("rest");
  } catch (const std::exception&) {
    remove(file, ignored);
    return std::nullopt;
  }
}

void ReferenceCache::store(const CachedCall& call, double seconds,
                           const std::function<Json()>& rest) const {
  if (!may_hold(call) || seconds < hit_s) return;
  try {
    const double affordable_bytes = (seconds - hit_s) * hit_bytes_per_s;
    const auto pays = [&, hashed = bytes_to_hash(call)](std::uint64_t stored) {
      return static_cast<double>(hashed + stored) <= affordable_bytes && stored <= most_bytes_ / 2;
    };
    if (!pays(call.least_result_bytes)) return;
    const CacheFileWriter writer{call.results};
    if (!pays(writer.array_bytes())) return;
    const auto fingerprint = fingerprint_of(call);
    if (!fingerprint) return;
    if (create_directories(folder_)) permissions(folder_, fs::perms::owner_all);
    writer.write(file_of(call), {{"fingerprint", *fingerprint},
                                 {"libraries", encode(stamp_loaded_libraries(catalog_))},
                                 {"rest", rest()}});
    trim_cache(folder_, most_bytes_);
  } catch (const std::runtime_error&) {
    return;  // a full disk or an unreadable file costs only time
  }
}

}  // namespace gpuharness
