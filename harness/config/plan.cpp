#include "harness/config/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"
#include "harness/config/combinations.hpp"
#include "harness/config/demands.hpp"

namespace gpuharness {
namespace {

namespace fs = std::filesystem;

// The `name=value` parts of an id, by name.
using Settings = std::map<std::string, std::string>;

std::string joined(const Settings& settings) {
  std::vector<std::string> parts;
  parts.reserve(settings.size());
  for (const auto& [name, value] : settings) parts.push_back(fmt::format("{}={}", name, value));
  return fmt::format("{}", fmt::join(parts, ","));
}

// Parameters, inputs and knobs may share a name: a later one then says what it is.
void add_setting(Settings& settings, const char* kind, const std::string& name,
                 const std::string& value) {
  settings[settings.contains(name) ? fmt::format("{}.{}", kind, name) : name] = value;
}

template <class Body>
decltype(auto) at(const std::string& place, const Body& body) {
  try {
    return body();
  } catch (const BadInput& error) {
    refuse_at(place, error.what());
  }
}

const Variant& variant_named(const Operation& operation, const SourceText& name) {
  return at(name.place, [&]() -> const Variant& { return operation.variant(name.text); });
}

std::vector<const Variant*> builds_named(const Operation& operation, const SourceText& name) {
  return at(name.place, [&] { return operation.builds_of(name.text); });
}

// A requirement is about the build without an alias, where there is one.
std::vector<const Variant*> subjects_named(const Operation& operation, const SourceText& name) {
  std::vector<const Variant*> builds = builds_named(operation, name);
  const auto plain = std::ranges::find(builds, name.text, &Variant::name);
  return plain == builds.end() ? builds : std::vector{*plain};
}

std::vector<const Variant*> chosen_variants(const Benchmark& benchmark,
                                            const Operation& operation) {
  std::vector<const Variant*> chosen;
  chosen.reserve(operation.variants.size());
  for (const SourceText& name : benchmark.variants) {
    std::ranges::copy(builds_named(operation, name), std::back_inserter(chosen));
  }
  if (chosen.empty()) {
    for (const Variant& variant : operation.variants) chosen.push_back(&variant);
  }
  return chosen;
}

// A knob applies to those of the variants that have it, and at least one must.
void check_knob_names(const Benchmark& benchmark, const std::vector<const Variant*>& variants) {
  std::set<std::string> known;
  for (const Variant* variant : variants) {
    for (const Knob& knob : variant->knobs) known.insert(knob.name);
  }
  for (const Axis& knob : benchmark.knobs) {
    if (known.contains(knob.name.text)) continue;
    refuse_at(knob.name.place,
              fmt::format(R"(no variant of this benchmark has a knob "{}". {})", knob.name.text,
                          suggest(knob.name.text, {known.begin(), known.end()})));
  }
}

ProblemRequest request_of(const Benchmark& benchmark, const Combination& combination) {
  ProblemRequest request = request_for(benchmark.op.text);
  request.folder = benchmark.folder;
  for (const auto& [name, value] : combination.params) request.params[name] = value.text;
  for (const auto& [name, value] : combination.inputs) request.inputs[name] = value.text;
  for (const auto& [name, value] : combination.expected) request.expected.files[name] = value.text;
  for (const auto& [name, distribution] : benchmark.distributions) {
    if (request.inputs.contains(name.text))
      refuse_at(name.place, fmt::format(R"("{}" has both a file and a distribution.)", name.text));
    request.distributions[name.text] = distribution;
  }
  request.expected.variant = benchmark.against;
  if (const auto& tolerance = benchmark.tolerance) {
    if (!request.expected.is_used()) {
      refuse_at(
          tolerance->place,
          R"("tolerance" applies only with "expected" or --against. A reference states its own.)");
    }
    request.expected.rtol = tolerance->rtol;
    request.expected.atol = tolerance->atol;
  }
  return request;
}

OpenedProblem open_problem(const Benchmark& benchmark, const Combination& combination,
                           const ProblemOpener& open) {
  const ProblemRequest request = request_of(benchmark, combination);
  try {
    return open(request);
  } catch (const BadInput& error) {
    for (const auto* written : {&combination.params, &combination.inputs, &combination.expected}) {
      const auto culprit = written->find(error.setting());
      if (culprit != written->end()) refuse_at(culprit->second.place, error.what());
    }
    for (const auto& [name, distribution] : benchmark.distributions) {
      if (name.text == error.setting()) refuse_at(name.place, error.what());
    }
    refuse_at(benchmark.op.place, error.what());
  }
}

// Gives every knob of the variant its value, and notes the written ones in `settings`.
Named<std::int64_t> resolve_knobs(const Variant& variant, const Combination& combination,
                                  Settings& settings) {
  Named<std::int64_t> knobs;
  for (const Knob& knob : variant.knobs) {
    std::int64_t value = knob.fallback;
    if (const auto found = combination.knobs.find(knob.name); found != combination.knobs.end()) {
      const SourceText& written = found->second;
      value = at(written.place,
                 [&] { return integer_setting(knob.name, written.text, knob.min, knob.max); });
      settings[knob.name] = spell(value);
    }
    knobs.emplace_back(knob.name, value);
  }
  return knobs;
}

const Operation& operation_of(const Benchmark& benchmark, const Catalog& catalog) {
  return at(benchmark.op.place,
            [&]() -> const Operation& { return catalog.operation(benchmark.op.text); });
}

// Before any is made. A case that is named twice counts twice.
void check_case_count(const Config& config, const Catalog& catalog) {
  std::size_t cases = 0;
  for (const Benchmark& benchmark : config.benchmarks) {
    cases += count_combinations(benchmark) *
             chosen_variants(benchmark, operation_of(benchmark, catalog)).size();
    if (cases <= most_cases) continue;
    refuse_at(
        benchmark.op.place,
        fmt::format("this makes more than {} cases, counting every variant. Shorten the lists, "
                    "name the variants, or split the config.",
                    most_cases));
  }
}

// The rule that samples at least as long as either would.
std::optional<TimingRule> stricter(const std::optional<TimingRule>& a,
                                   const std::optional<TimingRule>& b) {
  if (!a || !b) return a ? a : b;
  TimingRule both = *a;
  both.min_samples = std::max(a->min_samples, b->min_samples);
  both.budget_s = std::max(a->budget_s, b->budget_s);
  both.precision = std::min(a->precision, b->precision);
  both.interleave = a->interleave || b->interleave;
  both.graph = a->graph || b->graph;
  return both;
}

class Planner {
 public:
  Planner(const Catalog& catalog, const ProblemOpener& open) : catalog_{catalog}, open_{open} {}

  void add(const Benchmark& benchmark) {
    const Operation& operation = operation_of(benchmark, catalog_);
    const auto variants = chosen_variants(benchmark, operation);
    check_knob_names(benchmark, variants);
    for (const Combination& combination : combinations_of(benchmark)) {
      Settings settings;
      const auto problem = describe(open_problem(benchmark, combination, open_), settings);
      const auto case_of = [&](const Variant& variant) {
        return make_case(benchmark, combination, problem, variant, settings);
      };
      for (const Variant* variant : variants) keep(case_of(*variant));

      for (const Requirement& requirement : benchmark.requirements) {
        if (requirement.speedup_over) variant_named(operation, *requirement.speedup_over);
        const auto subjects =
            requirement.variant ? subjects_named(operation, *requirement.variant) : variants;
        for (const Variant* subject : subjects)
          demand(benchmark, requirement, case_of(*subject), variants);
      }
    }
  }

  Plan finish() {
    std::ranges::stable_sort(plan_.cases, {},
                             [](const Case& planned) { return planned.problem->number; });
    link_demands(plan_);
    return std::move(plan_);
  }

 private:
  // As the config wrote it, unless a config in another folder used that spelling for another file.
  std::string spell_path(const ProblemRequest& request, const std::string& written) {
    const fs::path file = fs::weakly_canonical(request.resolve(written));
    std::string spelling = fs::path{written}.lexically_normal().string();
    if (file_by_spelling_.try_emplace(spelling, file).first->second == file) return spelling;
    return file.string();
  }

  // Where the inputs and the expected outputs come from, as far as the config says.
  Named<std::string> spell_data(const ProblemRequest& request) {
    Named<std::string> parts;
    for (const auto& [name, file] : request.inputs)
      parts.emplace_back(name, spell_path(request, file));
    for (const auto& [name, drawn] : request.distributions) {
      parts.emplace_back(name, fmt::format("{}({},{})", word_of(drawn.kind),
                                           spell(drawn.arguments[0]), spell(drawn.arguments[1])));
    }
    const ExpectedSource& expected = request.expected;
    for (const auto& [name, file] : expected.files)
      parts.emplace_back("expected." + name, spell_path(request, file));
    if (expected.rtol) parts.emplace_back("tolerance.rtol", spell(*expected.rtol));
    if (expected.atol) parts.emplace_back("tolerance.atol", spell(*expected.atol));
    return parts;
  }

  std::shared_ptr<const PlannedProblem> describe(const OpenedProblem& problem, Settings& settings) {
    auto planned = std::make_shared<PlannedProblem>();
    const ProblemRequest& request = planned->request = problem.request;
    planned->work = problem.spec.work;
    for (const BufferSpec& buffer : problem.spec.buffers) {
      planned->buffer_bytes += buffer.bytes();
      if (buffer.is_output) planned->output_bytes += buffer.bytes();
      planned->longest_buffer = std::max(planned->longest_buffer, buffer.count);
      planned->buffer_kinds +=
          fmt::format("{}{}", buffer.layout.type, buffer.offset == 0 ? ' ' : '+');
    }
    std::vector<std::string> identity{request.op};
    for (Parameter parameter : problem.spec.parameters) {
      const bool is_written = request.params.contains(parameter.name);
      if (is_written && parameter.is_path) {
        planned->path_params.push_back(parameter.name);
        parameter.value = spell_path(request, spell(parameter.value));
      }
      if (is_written) settings[parameter.name] = spell(parameter.value);
      identity.push_back(spell(parameter.value));
      planned->params.emplace_back(parameter.name, parameter.value);
    }
    for (const auto& [name, spelling] : spell_data(request)) {
      add_setting(settings, "inputs", name, spelling);
      identity.insert(identity.end(), {name, spelling});
      planned->inputs.emplace_back(name, spelling);
    }
    planned->label = joined(settings);
    planned->number = problem_numbers_.try_emplace(identity, problem_numbers_.size()).first->second;
    return planned;
  }

  static Case make_case(const Benchmark& benchmark, const Combination& combination,
                        const std::shared_ptr<const PlannedProblem>& problem,
                        const Variant& variant, Settings settings) {
    Case made;
    made.problem = problem;
    made.variant = &variant;
    Settings knobs;
    made.knobs = resolve_knobs(variant, combination, knobs);
    made.knob_label = joined(knobs);
    for (const auto& [name, value] : knobs) {
      made.written_knobs.insert(name);
      add_setting(settings, "knobs", name, value);
    }
    made.repeat = benchmark.repeat;
    made.timing = benchmark.timing;
    made.has_default_input_sets = !benchmark.input_sets;
    made.input_sets = benchmark.input_sets.value_or(std::set<InputSet>{});
    made.wanted_on =
        benchmark.when ? std::set{*benchmark.when} : std::set{BackendKind::host, BackendKind::cuda};
    if (!benchmark.variants.empty()) made.named_on = made.wanted_on;
    made.id = fmt::format("{}/{}/{}", problem->request.op, variant.name, joined(settings));
    return made;
  }

  // A case named twice runs once, and does all that either mention asks.
  void keep(Case made) {
    const auto [slot, is_new] = case_by_id_.try_emplace(made.id, plan_.cases.size());
    if (is_new) {
      plan_.cases.push_back(std::move(made));
      return;
    }
    Case& earlier = plan_.cases[slot->second];
    earlier.repeat = std::max(earlier.repeat, made.repeat);
    earlier.timing = stricter(earlier.timing, made.timing);
    earlier.has_default_input_sets = earlier.has_default_input_sets || made.has_default_input_sets;
    earlier.input_sets.merge(made.input_sets);
    earlier.wanted_on.merge(made.wanted_on);
    earlier.named_on.merge(made.named_on);
  }

  void demand(const Benchmark& benchmark, const Requirement& requirement, const Case& subject,
              const std::vector<const Variant*>& variants) {
    if (!demanded_.emplace(&requirement, subject.id).second) return;
    const bool yields = !requirement.variant && benchmark.variants.empty() &&
                        subject.variant->backend == BackendKind::host &&
                        std::ranges::count(variants, BackendKind::cuda, &Variant::backend) > 0;
    plan_.demands.push_back({requirement, subject.id, benchmark.when, yields, 0, {}});
  }

  const Catalog& catalog_;
  const ProblemOpener& open_;
  Plan plan_;
  std::map<std::string, fs::path> file_by_spelling_;
  std::map<std::vector<std::string>, std::size_t> problem_numbers_;
  std::map<std::string, std::size_t> case_by_id_;
  std::set<std::pair<const Requirement*, std::string>> demanded_;
};

}  // namespace

Plan make_plan(const Config& config, const Catalog& catalog, const ProblemOpener& open) {
  check_case_count(config, catalog);
  Planner planner{catalog, open};
  for (const Benchmark& benchmark : config.benchmarks) planner.add(benchmark);
  return planner.finish();
}

}  // namespace gpuharness
