// The plugins' code, in the process that runs it. Libraries stay open until the process ends.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "gpuharness/abi.h"
#include "harness/loader/catalog.hpp"
#include "harness/loader/library.hpp"

namespace gpuharness {

struct LoadedOperation {
  std::string name;    // plugin/name
  std::string plugin;  // whose build this is
  gh_operation abi;
};

struct LoadedVariant : Variant {
  gh_variant abi{};
  bool is_extension = false;  // of another plugin's operation, so that it is given no instance
  // The operation as the variant's own build has it, where another build's is in use.
  std::optional<LoadedOperation> own_operation;
};

class LoadedPlugins {
 public:
  // Told of each file before it is opened, so that a crash can be blamed on it.
  using Listener = std::function<void(const std::filesystem::path&)>;

  // Each source is as libraries_at takes it. Throws BadInput for one that cannot be used.
  explicit LoadedPlugins(const std::vector<std::filesystem::path>& sources,
                         const Listener& on_loading = {});

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }

  // These throw BadInput, naming the nearest one.
  [[nodiscard]] const LoadedOperation& operation(const std::string& name) const;
  [[nodiscard]] const LoadedVariant& variant(const std::string& operation,
                                             const std::string& name) const;

 private:
  struct Opened;

  void open(const Library& library, std::vector<Opened>& opened);
  // Only if `is_own` says truly whether the variant is for one of the plugin's own operations.
  void add_variant(const Opened& plugin, const gh_variant& abi, bool is_own);

  Catalog catalog_;
  std::map<std::string, LoadedOperation> operations_;
  std::map<std::pair<std::string, std::string>, LoadedVariant> variants_;
};

}  // namespace gpuharness
