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
  std::string plugin;  // the name of the plugin build that it comes from
  gh_operation abi;
  bool is_python = false;
};

struct LoadedVariant : Variant {
  gh_variant abi{};
  bool is_python = false;
  bool is_extension = false;  // extends another plugin's operation, and so gets no instance
  // The operation from the variant's own build. It is set only if the problem's inputs and
  // reference come from another build.
  std::optional<LoadedOperation> own_operation;
};

// The files of the libraries in this process, but for these plugins and the harness itself.
std::vector<std::string> loaded_libraries_except(const std::vector<PluginInfo>& plugins);

class LoadedPlugins {
 public:
  // Called before each file is opened, so that a crash can be attributed to it.
  using Listener = std::function<void(const std::filesystem::path&)>;

  // Each source is PATH or ALIAS=PATH. Throws BadInput for one that cannot be loaded.
  explicit LoadedPlugins(const std::vector<std::filesystem::path>& sources,
                         const Listener& on_loading = {});

  [[nodiscard]] const Catalog& catalog() const { return catalog_; }

  // For an unknown name, these throw a BadInput that suggests the nearest one.
  [[nodiscard]] const LoadedOperation& operation(const std::string& name) const;
  [[nodiscard]] const LoadedVariant& variant(const std::string& operation,
                                             const std::string& name) const;

 private:
  struct Opened;

  void open(const Library& library, std::vector<Opened>& opened);
  // Variants are added in two passes: those of the plugin's own operations, with `is_own`, and then
  // extensions. This ignores a variant that belongs to the other pass.
  void add_variant(const Opened& plugin, const gh_variant& abi, bool is_own);

  Catalog catalog_;
  std::map<std::string, LoadedOperation> operations_;
  std::map<std::pair<std::string, std::string>, LoadedVariant> variants_;
};

}  // namespace gpuharness
