// What the plugins of a run offer: their operations and variants. This is plain data, which a
// worker sends to its supervisor. loaded_plugins.hpp has the code behind it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gpuharness/abi.h"
#include "harness/common/arithmetic.hpp"
#include "harness/common/device.hpp"

namespace gpuharness {

struct Knob {
  std::string name;
  std::string help;
  std::int64_t fallback = 0;
  std::int64_t min = 0;
  std::int64_t max = 0;
  // The values that `tune` searches: the declared ones, or else the whole range if it is small, or
  // else only the default.
  std::vector<std::int64_t> values;
};

struct Variant {
  std::string name;  // under an alias, NAME.ALIAS
  BackendKind backend = BackendKind::host;
  std::vector<Knob> knobs;
  std::string alias;        // under which its plugin was loaded, or empty
  std::uint32_t flags = 0;  // as in gh_variant
  bool is_built = false;    // false if its plugin was built without it, as without nvcc
  gh::Arithmetic arithmetic;

  [[nodiscard]] bool is_vendor() const { return (flags & GH_VARIANT_VENDOR) != 0; }
  [[nodiscard]] bool is_baseline() const { return (flags & GH_VARIANT_BASELINE) != 0; }
  [[nodiscard]] bool has_own_stream() const { return (flags & GH_VARIANT_OWN_STREAM) != 0; }
  [[nodiscard]] bool synchronises() const {
    return (flags & GH_VARIANT_SYNCHRONISES) != 0 || has_own_stream();
  }
  [[nodiscard]] bool is_reproducible() const { return (flags & GH_VARIANT_REPRODUCIBLE) != 0; }
};

struct Operation {
  std::string name;  // plugin/name
  std::string summary;
  std::vector<Variant> variants;
  std::string plugin;  // the build in use: the one without an alias, or else the first

  // For an unknown name, throws a BadInput that suggests the nearest one.
  [[nodiscard]] const Variant& variant(const std::string& wanted) const;

  // Returns the variant of that name from every build, whatever its alias. Throws BadInput too.
  [[nodiscard]] std::vector<const Variant*> builds_of(const std::string& wanted) const;
};

struct PluginInfo {
  std::string name;  // under an alias, NAME.ALIAS
  std::string file;
  std::string compiler;
  std::string compiler_flags;
  std::vector<std::string> operations;  // those that it registers or adds variants to
};

struct Catalog {
  std::vector<PluginInfo> plugins;
  std::vector<Operation> operations;
  // The files of the other shared libraries in the plugins' process. Kernels may live there too.
  std::vector<std::string> other_libraries;

  // For an unknown name, throws a BadInput that suggests the nearest one.
  [[nodiscard]] const Operation& operation(const std::string& wanted) const;
};

inline std::string with_alias(const std::string& name, const std::string& alias) {
  return alias.empty() ? name : name + "." + alias;
}

// The `name` of each item.
template <class Items>
std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

}  // namespace gpuharness
