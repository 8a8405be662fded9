#include "harness/loader/loaded_plugins.hpp"

#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <span>

#include "harness/common/errors.hpp"
#include "harness/common/installation.hpp"
#include "harness/common/text.hpp"
#include "harness/loader/abi_calls.hpp"
#include "harness/loader/scripts.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t max_searched_range = 16;

template <class Items>
auto find_named(Items& items, const std::string& name) {
  return std::ranges::find(items, name,
                           [](const auto& item) -> const std::string& { return item.name; });
}

template <class Body>
void attribute_errors_to(const Library& library, const Body& body) {
  try {
    body();
  } catch (const std::runtime_error& error) {
    throw BadInput{fmt::format("{}: {}", library.file.string(), error.what())};
  }
}

Knob checked_knob(const gh_knob& abi) {
  Knob knob{checked_name(abi.name, "knob"), text_of(abi.help), abi.fallback, abi.min, abi.max, {}};
  const auto check = [&](std::int64_t value) {
    if (value >= knob.min && value <= knob.max) return;
    throw BadInput{fmt::format(R"(the knob "{}" has the value {}, outside its range of {} to {}.)",
                               knob.name, value, knob.min, knob.max)};
  };
  check(knob.fallback);
  for (const std::int64_t value : std::span{abi.values, abi.value_count}) {
    check(value);
    if (std::ranges::count(knob.values, value) == 0) knob.values.push_back(value);
  }
  if (!knob.values.empty()) return knob;

  const auto last = static_cast<std::uint64_t>(knob.max) - static_cast<std::uint64_t>(knob.min);
  knob.values = {last < max_searched_range ? knob.min : knob.fallback};
  while (last < max_searched_range && knob.values.back() < knob.max) {
    knob.values.push_back(knob.values.back() + 1);
  }
  return knob;
}

gh::Arithmetic checked_arithmetic(const gh_variant& abi) {
  const auto refuse = [&](const char* what) {
    throw BadInput{fmt::format("the variant {} declares {}.", text_of(abi.name), what)};
  };
  const auto& [accumulator, operands, flags] = abi.arithmetic;
  if (accumulator == GH_FORMAT_TF32 || accumulator > GH_FORMAT_BF16)
    refuse("an accumulator that is not f64, f32, f16 or bf16");
  if (operands == GH_FORMAT_F32 || operands > GH_FORMAT_E5M2)
    refuse("tensor cores whose operands are not f64, tf32, f16, bf16, e4m3 or e5m2");
  return gh::arithmetic_from(abi.arithmetic);
}

}  // namespace

std::vector<std::string> loaded_libraries_except(const std::vector<PluginInfo>& plugins) {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &files);
  std::erase_if(files, [&](const std::string& file) {
    std::error_code absent;
    const std::string real = fs::canonical(file, absent);
    return absent || real == harness_library() ||
           std::ranges::count(plugins, real, &PluginInfo::file) != 0;
  });
  return files;
}

struct LoadedPlugins::Opened {
  Library library;
  gh_plugin abi;
  std::size_t number;  // in the catalog's plugins
  std::vector<LoadedOperation> operations;
};

// Variants are added after all operations, so a plugin can extend one that is loaded later.
LoadedPlugins::LoadedPlugins(const std::vector<fs::path>& sources, const Listener& on_loading) {
  std::vector<Opened> opened;
  for (const fs::path& source : sources) {
    for (const Library& library : libraries_at(source)) {
      if (on_loading) on_loading(library.file);
      attribute_errors_to(library, [&] { open(library, opened); });
    }
  }
  std::ranges::stable_partition(opened,
                                [](const Opened& plugin) { return plugin.library.alias.empty(); });
  for (const Opened& plugin : opened) {
    for (const LoadedOperation& operation : plugin.operations) {
      if (!operations_.try_emplace(operation.name, operation).second) continue;
      catalog_.operations.push_back(
          {operation.name, text_of(operation.abi.summary), {}, operation.plugin});
    }
  }
  for (const bool is_own : {true, false}) {
    for (const Opened& plugin : opened) {
      for (const auto* theirs : std::span{plugin.abi.variants, plugin.abi.variant_count}) {
        attribute_errors_to(plugin.library,
                            [&] { add_variant(plugin, read_sized(theirs), is_own); });
      }
    }
  }
  catalog_.other_libraries = loaded_libraries_except(catalog_.plugins);
}

const LoadedOperation& LoadedPlugins::operation(const std::string& name) const {
  return operations_.at(catalog_.operation(name).name);
}

const LoadedVariant& LoadedPlugins::variant(const std::string& operation,
                                            const std::string& name) const {
  return variants_.at({operation, catalog_.operation(operation).variant(name).name});
}

void LoadedPlugins::open(const Library& library, std::vector<Opened>& opened) {
  const fs::path file = fs::canonical(library.file);
  const gh_plugin abi = open_library(file);
  const std::string own_name = checked_name(abi.name, "plugin");
  const std::string name = with_alias(own_name, library.alias);
  if (const auto loaded = find_named(catalog_.plugins, name); loaded != catalog_.plugins.end()) {
    if (loaded->file == file.string()) return;
    throw BadInput{fmt::format(
        R"(the plugin name "{}" is taken by {}. To compare two builds, give each an alias of its )"
        "own, as in --plugin old=PATH.",
        name, loaded->file)};
  }

  std::vector<LoadedOperation> operations;
  for (const auto* theirs : std::span{abi.operations, abi.operation_count}) {
    const gh_operation declared = read_sized(theirs);
    const std::string full_name = own_name + "/" + checked_name(declared.name, "operation");
    if (find_named(operations, full_name) != operations.end()) {
      throw BadInput{fmt::format("registers the operation {} twice.", full_name)};
    }
    if (declared.open == nullptr || declared.close == nullptr || declared.generate == nullptr ||
        declared.reference == nullptr) {
      throw BadInput{fmt::format("{} needs open, close, generate and reference.", full_name)};
    }
    operations.push_back({full_name, name, declared, is_script(file)});
  }
  catalog_.plugins.push_back(
      {name, file, text_of(abi.compiler), text_of(abi.compiler_flags), names_of(operations)});
  opened.push_back({library, abi, catalog_.plugins.size() - 1, std::move(operations)});
}

void LoadedPlugins::add_variant(const Opened& plugin, const gh_variant& abi, bool is_own) {
  const std::string target = text_of(abi.operation);
  const auto own = find_named(plugin.operations, target);
  if (is_own != (own != plugin.operations.end())) return;

  LoadedVariant variant;
  variant.alias = plugin.library.alias;
  variant.name = with_alias(checked_name(abi.name, "variant"), variant.alias);
  variant.backend = abi.backend == GH_BACKEND_CUDA ? BackendKind::cuda : BackendKind::host;
  variant.flags = abi.flags;
  variant.arithmetic = checked_arithmetic(abi);
  variant.is_built = abi.launch != nullptr;
  variant.abi = abi;
  for (const auto* theirs : std::span{abi.knobs, abi.knob_count}) {
    variant.knobs.push_back(checked_knob(read_sized(theirs)));
  }

  const auto owner = find_named(catalog_.operations, target);
  if (owner == catalog_.operations.end()) {
    throw BadInput{fmt::format(R"(the variant {} is for "{}", which no loaded plugin has. {})",
                               variant.name, target,
                               suggest(target, names_of(catalog_.operations)))};
  }
  if (find_named(owner->variants, variant.name) != owner->variants.end()) {
    throw BadInput{fmt::format("registers the variant {}/{} {}", target, variant.name,
                               is_own ? "twice." : "which exists already. Rename it.")};
  }
  PluginInfo& info = catalog_.plugins[plugin.number];
  if (std::ranges::count(info.operations, target) == 0) info.operations.push_back(target);
  variant.is_extension = !is_own;
  variant.is_python = is_script(info.file);
  if (is_own && owner->plugin != info.name) {
    variant.own_operation = *own;
  }
  owner->variants.push_back(variant);
  variants_.emplace(std::pair{target, variant.name}, variant);
}

}  // namespace gpuharness
