// The plugins of a run, and the operations and variants that they register.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "gpuharness/abi.h"
#include "harness/common/device.hpp"
#include "harness/loader/library.hpp"

namespace gpuharness {

struct Knob {
  std::string name;
  std::string help;
  std::int64_t fallback;
  std::int64_t min;
  std::int64_t max;
  // To search: those declared, else the whole of a small range, else the fallback alone.
  std::vector<std::int64_t> values;
};

struct Operation;

struct Variant {
  std::string name;  // under an alias, NAME.ALIAS
  BackendKind backend;
  std::vector<Knob> knobs;
  gh_variant abi;
  std::string alias;          // under which its plugin was loaded, or empty
  bool is_extension = false;  // of another plugin's operation, so that it is given no instance
  // The operation as the variant's own build has it, where another build's is in use.
  std::shared_ptr<const Operation> own_operation;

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
  std::string plugin;  // whose build is in use: the one without an alias, else the first

  // Throws BadInput, naming the nearest one.
  [[nodiscard]] const Variant& variant(const std::string& wanted) const;

  // The variant of that name from every build, whatever its alias. Throws likewise.
  [[nodiscard]] std::vector<const Variant*> builds_of(const std::string& wanted) const;
};

struct PluginInfo {
  std::string name;  // under an alias, NAME.ALIAS
  std::filesystem::path file;
  std::string compiler;
  std::string compiler_flags;
  std::vector<std::string> operations;  // those that it registers or adds variants to
};

// Libraries stay open until the process ends.
class Catalog {
 public:
  // Each source is as libraries_at takes it. Throws BadInput for one that cannot be used.
  explicit Catalog(const std::vector<std::filesystem::path>& sources);

  // The plugins beside the executable, then these.
  static Catalog with_built_ins(std::vector<std::filesystem::path> sources);

  [[nodiscard]] const std::vector<PluginInfo>& plugins() const { return plugins_; }
  [[nodiscard]] const std::vector<Operation>& operations() const { return operations_; }

  // Throws BadInput, naming the nearest one.
  [[nodiscard]] const Operation& operation(const std::string& wanted) const;

 private:
  struct Opened;

  void open(const Library& library, std::vector<Opened>& opened);
  // Only if `is_own` says truly whether the variant is for one of the plugin's own operations.
  void add_variant(const Opened& plugin, const gh_variant& abi, bool is_own);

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

}  // namespace gpuharness
