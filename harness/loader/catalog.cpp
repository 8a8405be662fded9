#include "harness/loader/catalog.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "harness/common/errors.hpp"
#include "harness/common/files.hpp"
#include "harness/common/text.hpp"
#include "harness/loader/abi_calls.hpp"
#include "harness/loader/crash_blame.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> libraries_at(const fs::path& path) {
  if (!fs::exists(path)) {
    throw BadInput{path.string() + ": there is no such plugin file or folder. Has it been built?"};
  }
  if (!fs::is_directory(path)) return {path};
  std::vector<fs::path> files;
  for (const auto& file : fs::directory_iterator{path}) {
    if (file.path().extension() == ".so") files.push_back(file.path());
  }
  if (files.empty()) throw BadInput{path.string() + ": this folder holds no plugin (*.so)."};
  std::ranges::sort(files);
  return files;
}

gh_plugin open_library(const fs::path& file) {
  const CrashBlame blame{file.string() + ": the plugin", "while it was loaded"};
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw BadInput{fmt::format("cannot be loaded: {}.", dlerror())};
  auto* entry_point =
      reinterpret_cast<decltype(&gpuharness_plugin)>(dlsym(library, GH_ENTRY_POINT));
  if (entry_point == nullptr) {
    throw BadInput{"is no plugin: it does not export " GH_ENTRY_POINT ". Use GPUHARNESS_PLUGIN."};
  }
  const gh_plugin* published = nullptr;
  call_plugin([&](gh_error* error) { return entry_point(&published, error); });
  if (published == nullptr) throw BadInput{"its entry point returned no plugin."};
  const gh_plugin plugin = read_sized(published);
  if (plugin.abi_version != GH_ABI_VERSION) {
    throw BadInput{fmt::format(
        "was built for plugin ABI version {}, and this gpuharness has version {}. Rebuild it.",
        plugin.abi_version, GH_ABI_VERSION)};
  }
  return plugin;
}

template <class Items>
auto find_named(Items& items, const std::string& name) {
  return std::ranges::find(items, name,
                           [](const auto& item) -> const std::string& { return item.name; });
}

}  // namespace

std::string checked_name(const char* name, const char* what) {
  std::string text = text_of(name);
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (text.empty() || !std::ranges::all_of(text, is_allowed)) {
    throw BadInput{
        fmt::format(R"(the {} name "{}" must be letters, digits, _ and -.)", what, text)};
  }
  return text;
}

const Variant& Operation::variant(const std::string& wanted) const {
  const auto found = find_named(variants, wanted);
  if (found != variants.end()) return *found;
  throw BadInput{fmt::format(R"({} has no variant "{}". {})", name, wanted,
                             suggest(wanted, names_of(variants)))};
}

Catalog::Catalog(const std::vector<fs::path>& paths) {
  for (const fs::path& path : paths) {
    for (const fs::path& file : libraries_at(path)) {
      try {
        load(fs::canonical(file));
      } catch (const std::runtime_error& error) {
        throw BadInput{fmt::format("{}: {}", file.string(), error.what())};
      }
    }
  }
}

Catalog Catalog::with_built_ins(std::vector<fs::path> paths) {
  paths.insert(paths.begin(),
               executable_path().parent_path().parent_path() / GPUHARNESS_PLUGIN_DIR);
  return Catalog{paths};
}

const Operation& Catalog::operation(const std::string& wanted) const {
  const auto found = find_named(operations_, wanted);
  if (found != operations_.end()) return *found;
  throw BadInput{fmt::format(R"(there is no operation "{}". {})", wanted,
                             suggest(wanted, names_of(operations_)))};
}

void Catalog::load(const fs::path& file) {
  if (std::ranges::find(plugins_, file, &PluginInfo::file) != plugins_.end()) return;
  const gh_plugin plugin = open_library(file);
  const std::string name = checked_name(plugin.name, "plugin");
  if (const auto twin = find_named(plugins_, name); twin != plugins_.end()) {
    throw BadInput{fmt::format(R"(the plugin name "{}" is taken by {}. Rename one of them.)", name,
                               twin->file.string())};
  }
  plugins_.push_back({name, file, text_of(plugin.compiler), text_of(plugin.compiler_flags)});
  for (const auto* operation : std::span{plugin.operations, plugin.operation_count}) {
    add_operation(name, read_sized(operation));
  }
  for (const auto* variant : std::span{plugin.variants, plugin.variant_count}) {
    add_variant(name, read_sized(variant));
  }
}

void Catalog::add_operation(const std::string& plugin, const gh_operation& abi) {
  const std::string name = plugin + "/" + checked_name(abi.name, "operation");
  if (find_named(operations_, name) != operations_.end()) {
    throw BadInput{fmt::format("registers the operation {} twice.", name)};
  }
  if (abi.open == nullptr || abi.close == nullptr || abi.generate == nullptr ||
      abi.reference == nullptr) {
    throw BadInput{fmt::format("{} needs open, close, generate and reference.", name)};
  }
  operations_.push_back({name, text_of(abi.summary), {}, abi});
}

void Catalog::add_variant(const std::string& plugin, const gh_variant& abi) {
  const BackendKind backend =
      abi.backend == GH_BACKEND_CUDA ? BackendKind::cuda : BackendKind::host;
  Variant variant{checked_name(abi.name, "variant"), backend, {}, abi, {}};
  for (const auto* theirs : std::span{abi.knobs, abi.knob_count}) {
    const gh_knob knob = read_sized(theirs);
    variant.knobs.push_back(
        {checked_name(knob.name, "knob"), text_of(knob.help), knob.fallback, knob.min, knob.max});
  }
  const auto owner = find_named(operations_, text_of(abi.operation));
  if (owner == operations_.end() || !owner->name.starts_with(plugin + "/")) {
    throw BadInput{
        fmt::format(R"(the variant {} is for "{}", which this plugin does not register.)",
                    variant.name, text_of(abi.operation))};
  }
  if (find_named(owner->variants, variant.name) != owner->variants.end()) {
    throw BadInput{fmt::format("registers the variant {}/{} twice.", owner->name, variant.name)};
  }
  owner->variants.push_back(std::move(variant));
}

}  // namespace gpuharness
