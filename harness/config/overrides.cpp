#include "harness/config/overrides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"
#include "harness/common/written_path.hpp"

namespace gpuharness {
namespace {

constexpr std::string_view knob_prefix = "knobs.";

std::vector<Axis> parse_settings(const std::vector<std::string>& settings) {
  std::vector<Axis> axes;
  for (const std::string& setting : settings) {
    const std::size_t sign = setting.find('=');
    const std::string place = "--set " + shell_word(setting);
    const std::string name{trim(std::string_view{setting}.substr(0, sign))};
    if (sign == std::string::npos || name.empty()) refuse_at(place, "write NAME=VALUE.");
    auto axis = std::ranges::find(axes, name, [](const Axis& known) { return known.name.text; });
    if (axis == axes.end()) axis = axes.insert(axis, Axis{{name, place}, {}});
    axis->values.push_back({std::string{trim(std::string_view{setting}.substr(sign + 1))}, place});
  }
  return axes;
}

// Null for an unknown one, which the planner reports with its line.
const Operation* find_operation(const Catalog& catalog, const Benchmark& benchmark) {
  const auto found = std::ranges::find(catalog.operations, benchmark.op.text, &Operation::name);
  return found == catalog.operations.end() ? nullptr : &*found;
}

// Which parameters exist may depend on the values of others, so this opens the benchmark's first
// problem. A setting may be there to replace a bad value, so the defaults are tried too.
std::vector<Parameter> parameters_of(const Benchmark& benchmark, const ProblemOpener& open) {
  ProblemRequest first = request_for(benchmark.op.text);
  first.folder = benchmark.folder;
  for (const Axis& axis : benchmark.params) first.params[axis.name.text] = axis.values.at(0).text;
  for (const Axis& axis : benchmark.inputs) first.inputs[axis.name.text] = axis.values.at(0).text;
  for (const ProblemRequest& request : {first, request_for(first.op)}) {
    try {
      return open(request).spec.parameters;
    } catch (const BadInput&) {
      continue;
    }
  }
  std::vector<Parameter> written(benchmark.params.size());
  for (std::size_t i = 0; i < written.size(); ++i) written[i].name = benchmark.params[i].name.text;
  return written;
}

std::set<std::string> knobs_of(const Benchmark& benchmark, const Operation& operation) {
  std::set<std::string> knobs;
  for (const Variant& variant : operation.variants) {
    const auto names_it = [&](const SourceText& name) {
      return variant.name == name.text || variant.name == with_alias(name.text, variant.alias);
    };
    if (!benchmark.variants.empty() && std::ranges::none_of(benchmark.variants, names_it)) continue;
    for (const Knob& knob : variant.knobs) knobs.insert(knob.name);
  }
  return knobs;
}

// The new list no longer advances with those that the old one was zipped to.
void replace_axis(std::vector<Axis>& axes, const Axis& axis, Benchmark& benchmark) {
  std::erase_if(axes, [&](const Axis& old) { return old.name.text == axis.name.text; });
  axes.push_back(axis);
  for (auto& group : benchmark.zips)
    std::erase_if(group, [&](const SourceText& name) { return name.text == axis.name.text; });
  std::erase_if(benchmark.zips, [](const auto& group) { return group.empty(); });
}

// A path on the command line starts from the current folder, and the shell has expanded it.
Axis with_absolute_paths(Axis axis) {
  for (SourceText& value : axis.values) {
    if (!value.text.empty())
      value.text = literal_path(std::filesystem::absolute(value.text).string());
  }
  return axis;
}

// Does nothing if the benchmark has neither a parameter nor a knob of that name.
void apply_setting(Axis axis, const std::vector<Parameter>& parameters,
                   const std::set<std::string>& knobs, Benchmark& benchmark) {
  std::string& name = axis.name.text;
  const auto parameter = std::ranges::find(parameters, name, &Parameter::name);
  if (parameter != parameters.end()) {
    replace_axis(benchmark.params, parameter->is_path ? with_absolute_paths(axis) : axis,
                 benchmark);
    return;
  }
  if (name.starts_with(knob_prefix)) name.erase(0, knob_prefix.size());
  if (knobs.contains(name)) replace_axis(benchmark.knobs, axis, benchmark);
}

}  // namespace

void apply_settings(const std::vector<std::string>& settings, const Catalog& catalog,
                    const ProblemOpener& open, Config& config) {
  const std::vector<Axis> axes = parse_settings(settings);
  if (axes.empty()) return;
  std::set<std::string> known;
  for (Benchmark& benchmark : config.benchmarks) {
    const Operation* operation = find_operation(catalog, benchmark);
    if (operation == nullptr) return;
    const std::vector<Parameter> parameters = parameters_of(benchmark, open);
    const std::set<std::string> knobs = knobs_of(benchmark, *operation);
    for (const Parameter& parameter : parameters) known.insert(parameter.name);
    for (const std::string& knob : knobs) known.insert({knob, std::string{knob_prefix} + knob});

    for (const Axis& axis : axes) apply_setting(axis, parameters, knobs, benchmark);
  }
  for (const Axis& axis : axes) {
    if (known.contains(axis.name.text)) continue;
    refuse_at(axis.name.place,
              fmt::format(R"(no benchmark has a parameter or knob "{}". {})", axis.name.text,
                          suggest(axis.name.text, {known.begin(), known.end()})));
  }
}

void trust_variant(const std::string& variant, const Catalog& catalog, Config& config) {
  const std::string place = "--against " + shell_word(variant);
  std::set<std::string> known;
  for (Benchmark& benchmark : config.benchmarks) {
    const Operation* operation = find_operation(catalog, benchmark);
    if (operation == nullptr) return;
    for (const Variant& candidate : operation->variants) {
      known.insert(candidate.name);
      if (candidate.name != variant) continue;
      if (!candidate.is_built)
        refuse_at(place, fmt::format("{} was built without this variant.", operation->name));
      benchmark.against = variant;
    }
  }
  if (known.contains(variant)) return;
  refuse_at(place, "no operation of the config has this variant. " +
                       suggest(variant, {known.begin(), known.end()}));
}

}  // namespace gpuharness
