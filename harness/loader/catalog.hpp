// The plugins of a run, and the operations and variants that they register.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "gpuharness/abi.h"
#include "harness/common/device.hpp"

namespace gpuharness {

struct Knob {
  std::string name;
  std::string help;
  std::int64_t fallback;
  std::int64_t min;
  std::int64_t max;
};

struct Variant {
  std::string name;
  BackendKind backend;
  std::vector<Knob> knobs;
  gh_variant abi;
  std::string alias;  // under which its plugin was loaded, or empty

  [[nodiscard]] bool is_built() const { return abi.launch != nullptr; }
  [[nodiscard]] bool is_vendor() const { return (abi.flags & GH_VARIANT_VENDOR) != 0; }
  [[nodiscard]] bool synchronises() const { return (abi.flags & GH_VARIANT_SYNCHRONISES) != 0; }
  [[nodiscard]] bool is_reproducible() const { return (abi.flags & GH_VARIANT_REPRODUCIBLE) != 0; }
};

struct Operation {
  std::string name;  // plugin/name
  std::string summary;
  std::vector<Variant> variants;
  gh_operation abi;

  // Throws BadInput, naming the nearest one.
  [[nodiscard]] const Variant& variant(const std::string& wanted) const;
};

struct PluginInfo {
  std::string name;
  std::filesystem::path file;
  std::string compiler;
  std::string compiler_flags;
};

// Libraries stay open until the process ends.
class Catalog {
 public:
  // Each path is a library or a folder of them. Throws BadInput for one that cannot be used.
  explicit Catalog(const std::vector<std::filesystem::path>& paths);

  // The plugins beside the executable, then these.
  static Catalog with_built_ins(std::vector<std::filesystem::path> paths);

  [[nodiscard]] const std::vector<PluginInfo>& plugins() const { return plugins_; }
  [[nodiscard]] const std::vector<Operation>& operations() const { return operations_; }

  // Throws BadInput, naming the nearest one.
  [[nodiscard]] const Operation& operation(const std::string& wanted) const;

 private:
  void load(const std::filesystem::path& file);
  void add_operation(const std::string& plugin, const gh_operation& abi);
  void add_variant(const std::string& plugin, const gh_variant& abi);

  std::vector<PluginInfo> plugins_;
  std::vector<Operation> operations_;
};

// The `name` of each item.
template <class Items>
std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

// Names go into ids and file names, so they hold only letters, digits, `_` and `-`.
std::string checked_name(const char* name, const char* what);

}  // namespace gpuharness
