#include "harness/loader/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"
#include "harness/loader/abi_calls.hpp"
#include "harness/loader/installation.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t most_values_of_a_range = 16;

template <class Items>
auto find_named(Items& items, const std::string& name) {
  return std::ranges::find(items, name,
                           [](const auto& item) -> const std::string& { return item.name; });
}

std::string with_alias(const std::string& name, const std::string& alias) {
  return alias.empty() ? name : name + "." + alias;
}

template <class Body>
void blaming(const Library& library, const Body& body) {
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
  knob.values = {last < most_values_of_a_range ? knob.min : knob.fallback};
  while (last < most_values_of_a_range && knob.values.back() < knob.max) {
    knob.values.push_back(knob.values.back() + 1);
  }
  return knob;
}

}  // namespace

struct Catalog::Opened {
  Library library;
  gh_plugin abi;
  std::size_t number;  // in plugins_
  std::vector<Operation> operations;
};

const Variant& Operation::variant(const std::string& wanted) const {
  const auto found = find_named(variants, wanted);
  if (found != variants.end()) return *found;
  throw BadInput{fmt::format(R"({} has no variant "{}". {})", name, wanted,
                             suggest(wanted, names_of(variants)))};
}

std::vector<const Variant*> Operation::builds_of(const std::string& wanted) const {
  std::vector<const Variant*> builds;
  for (const Variant& it : variants) {
    if (it.name == with_alias(wanted, it.alias)) builds.push_back(&it);
  }
  if (builds.empty()) builds.push_back(&variant(wanted));
  return builds;
}

// Variants come last, so that the order of loading does not matter to them.
Catalog::Catalog(const std::vector<fs::path>& sources) {
  std::vector<Opened> opened;
  for (const fs::path& source : sources) {
    for (const Library& library : libraries_at(source)) {
      blaming(library, [&] { open(library, opened); });
    }
  }
  std::ranges::stable_partition(opened, [](const Opened& it) { return it.library.alias.empty(); });
  for (const Opened& plugin : opened) {
    for (const Operation& operation : plugin.operations) {
      if (find_named(operations_, operation.name) == operations_.end()) {
        operations_.push_back(operation);
      }
    }
  }
  for (const bool is_own : {true, false}) {
    for (const Opened& plugin : opened) {
      for (const auto* theirs : std::span{plugin.abi.variants, plugin.abi.variant_count}) {
        blaming(plugin.library, [&] { add_variant(plugin, read_sized(theirs), is_own); });
      }
    }
  }
}

Catalog Catalog::with_built_ins(std::vector<fs::path> sources) {
  sources.insert(sources.begin(), installation() / GPUHARNESS_PLUGIN_DIR);
  return Catalog{sources};
}

const Operation& Catalog::operation(const std::string& wanted) const {
  const auto found = find_named(operations_, wanted);
  if (found != operations_.end()) return *found;
  throw BadInput{fmt::format(R"(there is no operation "{}". {})", wanted,
                             suggest(wanted, names_of(operations_)))};
}

void Catalog::open(const Library& library, std::vector<Opened>& opened) {
  const fs::path file = fs::canonical(library.file);
  const gh_plugin abi = open_library(file);
  const std::string own_name = checked_name(abi.name, "plugin");
  const std::string name = with_alias(own_name, library.alias);
  if (const auto twin = find_named(plugins_, name); twin != plugins_.end()) {
    if (twin->file == file) return;
    throw BadInput{fmt::format(
        R"(the plugin name "{}" is taken by {}. To race two builds, give each an alias of its )"
        "own, as in --plugin old=PATH.",
        name, twin->file.string())};
  }

  std::vector<Operation> operations;
  for (const auto* theirs : std::span{abi.operations, abi.operation_count}) {
    const gh_operation it = read_sized(theirs);
    const std::string full_name = own_name + "/" + checked_name(it.name, "operation");
    if (find_named(operations, full_name) != operations.end()) {
      throw BadInput{fmt::format("registers the operation {} twice.", full_name)};
    }
    if (it.open == nullptr || it.close == nullptr || it.generate == nullptr ||
        it.reference == nullptr) {
      throw BadInput{fmt::format("{} needs open, close, generate and reference.", full_name)};
    }
    operations.push_back({full_name, text_of(it.summary), {}, it, name});
  }
  plugins_.push_back(
      {name, file, text_of(abi.compiler), text_of(abi.compiler_flags), names_of(operations)});
  opened.push_back({library, abi, plugins_.size() - 1, std::move(operations)});
}

void Catalog::add_variant(const Opened& plugin, const gh_variant& abi, bool is_own) {
  const std::string target = text_of(abi.operation);
  const auto own = find_named(plugin.operations, target);
  if (is_own != (own != plugin.operations.end())) return;

  Variant variant;
  variant.alias = plugin.library.alias;
  variant.name = with_alias(checked_name(abi.name, "variant"), variant.alias);
  variant.backend = abi.backend == GH_BACKEND_CUDA ? BackendKind::cuda : BackendKind::host;
  variant.abi = abi;
  for (const auto* theirs : std::span{abi.knobs, abi.knob_count}) {
    variant.knobs.push_back(checked_knob(read_sized(theirs)));
  }

  const auto owner = find_named(operations_, target);
  if (owner == operations_.end()) {
    throw BadInput{fmt::format(R"(the variant {} is for "{}", which no loaded plugin has. {})",
                               variant.name, target, suggest(target, names_of(operations_)))};
  }
  if (find_named(owner->variants, variant.name) != owner->variants.end()) {
    throw BadInput{fmt::format("registers the variant {}/{} {}", target, variant.name,
                               is_own ? "twice." : "which exists already. Rename it.")};
  }
  PluginInfo& info = plugins_[plugin.number];
  if (std::ranges::count(info.operations, target) == 0) info.operations.push_back(target);
  variant.is_extension = !is_own;
  if (is_own && owner->plugin != info.name) {
    variant.own_operation = std::make_shared<const Operation>(*own);
  }
  owner->variants.push_back(std::move(variant));
}

}  // namespace gpuharness
