#include "harness/config/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <set>

#include "harness/common/text.hpp"
#include "harness/common/value.hpp"
#include "harness/common/written_path.hpp"
#include "harness/config/installed.hpp"
#include "harness/config/read_benchmark.hpp"
#include "harness/config/yaml_node.hpp"
#include "harness/loader/library.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t deepest_include = 32;
constexpr std::int64_t largest_integer = std::numeric_limits<std::int64_t>::max();

fs::path existing_path(const YamlNode& node, const fs::path& folder) {
  const SourceText written = node.scalar();
  fs::path path = folder / node.parsed([](const std::string&, const std::string& text) {
    return expand_path(text);
  });
  std::error_code unreachable;
  if (written.text.empty() || !fs::exists(path, unreachable)) {
    refuse_at(
        written.place,
        fmt::format("{}: there is no such file. Paths are relative to the config.", path.string()));
  }
  return path;
}

// PATH, or {path: PATH, as: ALIAS}.
fs::path read_plugin(const YamlNode& node, const fs::path& folder) {
  if (!node.is_map()) return existing_path(node, folder);
  const auto entries = node.entries({"path", "as"});
  fs::path source;
  for (const auto& [key, value] : entries) {
    if (key.text == "path") source = existing_path(value, folder);
  }
  if (source.empty()) refuse_at(node.place(), R"(this plugin has no "path".)");
  const auto under = [&](const std::string&, const std::string& as) { return aliased(as, source); };
  for (const auto& [key, value] : entries) {
    if (key.text == "as") source = value.parsed(under);
  }
  return source;
}

// A pipe has no canonical path.
fs::path identity_of(const fs::path& file) {
  std::error_code error;
  const fs::path canonical = fs::canonical(file, error);
  return error ? file : canonical;
}

class Reader {
 public:
  Config config;

  void read(const fs::path& file) {
    const auto entries =
        YamlNode::load(file).entries({"include", "plugins", "device", "seed", "benchmarks"});
    const fs::path identity = identity_of(file);
    config.files.push_back(identity);
    open_.insert(identity);
    for (const auto& [key, value] : entries) {
      if (key.text == "include") include(value, file.parent_path());
    }
    open_.erase(identity);
    const bool is_new = done_.insert(identity).second;
    for (const auto& [key, value] : entries) {
      if (key.text == "seed") config.seed = value.parsed(integer_setting, 0, largest_integer);
      if (key.text == "device") {
        config.device = static_cast<DeviceChoice>(value.parsed(choice_setting, device_choices));
      }
      if (is_new) add_items(key.text, value, file.parent_path());
    }
  }

 private:
  void include(const YamlNode& files, const fs::path& folder) {
    for (const YamlNode& item : files.items()) {
      const fs::path file = existing_path(item, folder);
      const fs::path identity = identity_of(file);
      if (open_.contains(identity)) {
        refuse_at(item.place(),
                  fmt::format("{} includes itself through this line. Remove it.", file.string()));
      }
      if (open_.size() > deepest_include) {
        refuse_at(item.place(),
                  fmt::format("includes are more than {} deep here, which is the limit.",
                              deepest_include));
      }
      if (!done_.contains(identity)) read(file);
    }
  }

  void add_items(const std::string& key, const YamlNode& list, const fs::path& folder) {
    for (const YamlNode& item : list.items()) {
      if (key == "plugins") config.plugins.push_back(read_plugin(item, folder));
      if (key == "benchmarks") config.benchmarks.push_back(read_benchmark(item, folder));
    }
  }

  std::set<fs::path> open_;
  std::set<fs::path> done_;
};

}  // namespace

Config read_configs(const std::vector<fs::path>& files) {
  Reader reader;
  for (const fs::path& file : files) reader.read(own_or_installed(file));
  return std::move(reader.config);
}

}  // namespace gpuharness
