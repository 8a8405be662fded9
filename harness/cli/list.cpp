#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "harness/cli/arguments.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"
#include "harness/report/table.hpp"
#include "harness/results/record_fields.hpp"
#include "harness/worker/worker.hpp"

namespace gpuharness {
namespace {

struct ListOptions {
  std::string name;  // of an operation or a plugin; empty for all
  std::vector<std::string> plugins;
  bool json = false;
};

using Operations = std::vector<const Operation*>;

Operations operations_of(const Catalog& catalog, const PluginInfo& plugin) {
  Operations found;
  found.reserve(plugin.operations.size());
  for (const std::string& name : plugin.operations) found.push_back(&catalog.operation(name));
  return found;
}

// With default parameters. An operation that has none that will do shows why.
struct Defaults {
  ProblemSpec spec;
  std::string error;

  Defaults(const Operation& operation, Executor& worker) {
    try {
      spec = worker.open_problem(request_for(operation.name)).spec;
    } catch (const BadInput& cause) {
      error = cause.what();
    }
  }
};

const char* role_of(const BufferSpec& buffer) {
  if (buffer.is_output) return buffer.overwrites ? "output, in place" : "output";
  return buffer.is_constant ? "input, constant" : "input";
}

Json to_json(const Variant& variant) {
  Json knobs = Json::array();
  for (const Knob& knob : variant.knobs) {
    knobs.push_back({{"name", knob.name},
                     {"default", knob.fallback},
                     {"min", knob.min},
                     {"max", knob.max},
                     {"values", knob.values},
                     {"help", knob.help}});
  }
  return {{"name", variant.name},
          {"backend", name_of(variant.backend)},
          {"vendor", variant.is_vendor()},
          {"baseline", variant.is_baseline()},
          {"synchronises", variant.synchronises()},
          {"reproducible", variant.is_reproducible()},
          {"arithmetic", encode(variant.arithmetic)},
          {"built", variant.is_built},
          {"knobs", knobs}};
}

Json to_json(const Operation& operation, Executor& worker) {
  const Defaults defaults{operation, worker};
  Json json{{"name", operation.name},
            {"summary", operation.summary},
            {"parameters", Json::array()},
            {"buffers", Json::array()},
            {"variants", Json::array()}};
  if (!defaults.error.empty()) json["error"] = defaults.error;
  for (const Parameter& parameter : defaults.spec.parameters) {
    json["parameters"].push_back({{"name", parameter.name},
                                  {"default", encode(parameter.value)},
                                  {"accepts", parameter.accepts},
                                  {"help", parameter.help}});
  }
  for (const BufferSpec& buffer : defaults.spec.buffers) {
    json["buffers"].push_back({{"name", buffer.name},
                               {"role", buffer.is_output ? "output" : "input"},
                               {"dtype", element_types.at(buffer.layout.type).name},
                               {"shape", buffer.layout.shape},
                               {"constant", buffer.is_constant},
                               {"in_place", buffer.overwrites.has_value()}});
  }
  for (const Variant& variant : operation.variants) json["variants"].push_back(to_json(variant));
  return json;
}

Table variant_table(const Operation& operation) {
  Table table{{"variant", "backend", "notes"}, 3};
  for (const Variant& variant : operation.variants) {
    std::vector<std::string> notes;
    if (variant.is_vendor()) notes.emplace_back("vendor");
    if (variant.is_baseline()) notes.emplace_back("baseline");
    if (variant.synchronises()) notes.emplace_back("synchronises");
    if (variant.is_reproducible()) notes.emplace_back("reproducible");
    for (const std::string& item : describe_arithmetic(variant.arithmetic)) notes.push_back(item);
    if (!variant.is_built) notes.emplace_back("not in this build");
    table.add_row(
        {{variant.name}, {name_of(variant.backend)}, {fmt::format("{}", fmt::join(notes, ", "))}});
    for (const Knob& knob : variant.knobs) {
      table.add_note({fmt::format("knob {} = {}, {}: {}", knob.name, knob.fallback,
                                  describe_integers(knob.min, knob.max), knob.help)});
      if (knob.values.size() < 2) continue;
      table.add_note({fmt::format("  values to search: {}", fmt::join(knob.values, ", "))});
    }
  }
  return table;
}

void print_in_full(const Operation& operation, Executor& worker, bool colour) {
  const Defaults defaults{operation, worker};
  Table parameters{{"parameter", "default", "meaning"}, 3};
  for (const Parameter& parameter : defaults.spec.parameters) {
    parameters.add_row({{parameter.name}, {spell(parameter.value)}, {parameter.help}});
    parameters.add_note({parameter.accepts});
  }
  Table buffers{{"buffer", "role", "type", "default shape"}, 4};
  for (const BufferSpec& buffer : defaults.spec.buffers) {
    buffers.add_row({{buffer.name},
                     {role_of(buffer)},
                     {std::string{element_types.at(buffer.layout.type).name}},
                     {fmt::format("{}", fmt::join(buffer.layout.shape, " x "))}});
  }

  std::cout << styled(operation.name, Style::bold, colour) << ": " << printable(operation.summary)
            << '\n';
  if (!defaults.error.empty()) std::cout << printable(defaults.error) << '\n';
  for (const Table& table : {parameters, buffers, variant_table(operation)}) {
    std::cout << '\n';
    table.write(std::cout, colour);
  }
}

void add_names(Table& table, const char* what, std::vector<std::string> names) {
  if (!names.empty()) names[0] = fmt::format("{}: {}", what, names[0]);
  table.add_note(names);
}

void print_in_brief(const PluginInfo& plugin, const Operations& operations, Executor& worker,
                    bool colour) {
  std::cout << styled(plugin.name, Style::bold, colour) << " (" << printable(plugin.file) << ")\n";
  Table table{{"operation", "what it computes"}, 2};
  for (const Operation* operation : operations) {
    table.add_row({{operation->name}, {operation->summary}});
    const ProblemSpec spec = Defaults{*operation, worker}.spec;
    std::vector<std::string> buffers = names_of(spec.buffers);
    buffers.erase(std::unique(buffers.begin(), buffers.end()), buffers.end());
    add_names(table, "parameters", names_of(spec.parameters));
    add_names(table, "buffers", buffers);
    add_names(table, "variants", names_of(operation->variants));
  }
  table.write(std::cout, colour);
  std::cout << '\n';
}

int list_command(const ListOptions& options) {
  RunnerSettings settings;
  settings.plugins = options.plugins;
  settings.worker_command = worker_command_for(settings.plugins);
  const auto worker = make_worker_executor(settings);
  const Catalog catalog = worker->describe_plugins();
  // A plugin's name also stands for its builds under aliases.
  const auto is_named = [&](const PluginInfo& plugin) {
    return options.name.empty() || (plugin.name + ".").starts_with(options.name + ".");
  };
  const bool names_plugins = std::ranges::any_of(catalog.plugins, is_named);
  const Operation* single = names_plugins ? nullptr : &catalog.operation(options.name);

  Json plugins = Json::array();
  for (const PluginInfo& plugin : catalog.plugins) {
    if (single ? plugin.name != single->plugin : !is_named(plugin)) continue;
    const Operations operations = single ? Operations{single} : operations_of(catalog, plugin);
    if (options.json) {
      Json& json = plugins.emplace_back(Json{{"name", plugin.name}, {"file", plugin.file}});
      json["operations"] = Json::array();
      for (const Operation* operation : operations)
        json["operations"].push_back(to_json(*operation, *worker));
    } else if (single) {
      print_in_full(*single, *worker, wants_colour());
    } else {
      print_in_brief(plugin, operations, *worker, wants_colour());
    }
  }
  if (options.json) std::cout << json_text({{"plugins", plugins}}, 1) << '\n';
  return exit_passed;
}

}  // namespace

void add_list(CLI::App& app, int& status) {
  const auto [line, options] =
      add_subcommand(app, status, "list",
                     "Show plugins, operations, parameters, buffers and variants", list_command);
  line.add_option("OPERATION", options.name, "One operation in full, or one plugin")->type_name("");
  line.add_flag("--json", options.json, "Print JSON");
  add_plugin_option(line, options.plugins);
}

}  // namespace gpuharness
