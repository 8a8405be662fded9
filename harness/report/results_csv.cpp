// A row for each case. The fixed columns come first, then one for each parameter, knob, input and
// metric that any case has.
#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <unordered_map>

#include "harness/report/escapes.hpp"
#include "harness/report/writers.hpp"
#include "harness/results/json.hpp"
#include "harness/results/speed_up.hpp"

namespace gpuharness {
namespace {

template <class T>
std::string csv_field(const T& value) {
  if constexpr (is_a<T, std::optional>) {
    return value ? csv_field(*value) : "";
  } else if constexpr (is_a<T, std::variant>) {
    return std::visit([](const auto& held) { return csv_field(held); }, value);
  } else if constexpr (std::is_enum_v<T>) {
    return word_of(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return std::isfinite(value) ? fmt::to_string(value) : "";
  } else if constexpr (std::is_integral_v<T>) {
    return fmt::to_string(value);
  } else {
    return csv_text(value);
  }
}

// Empty without the record, which is an optional or a pointer.
std::string csv_member(const auto& record, const auto& member) {
  return record ? csv_field(std::invoke(member, *record)) : "";
}

void fixed_columns(const CaseResult& result, const std::optional<SpeedUp>& speed_up,
                   const CaseChange* change, const auto& column) {
  const Throughput throughput = result.throughput.value_or(Throughput{});
  const bool shows_fraction = throughput.has_share_of_limit() || throughput.fraction_of_limit == 0;
  column("id", csv_field(result.id));
  column("op", csv_field(result.op));
  column("variant", csv_field(result.variant));
  column("backend", csv_field(result.backend));
  column("status", csv_field(result.status));
  column("reason", csv_field(result.reason));
  column("median_s", csv_member(result.timing, &Timing::median_s));
  column("ci95_low_s", csv_member(result.timing, [](const Timing& t) { return t.ci95_s[0]; }));
  column("ci95_high_s", csv_member(result.timing, [](const Timing& t) { return t.ci95_s[1]; }));
  column("samples", csv_member(result.timing, [](const Timing& t) { return t.samples_s.size(); }));
  column("warm_s", csv_member(result.timing, &Timing::warm_s));
  column("graph_s", csv_member(result.timing, &Timing::graph_s));
  column("bytes_per_s", csv_member(result.throughput, &Throughput::bytes_per_s));
  column("flops_per_s", csv_member(result.throughput, &Throughput::flops_per_s));
  column("items_per_s", csv_member(result.throughput, &Throughput::items_per_s));
  column("fraction_of_limit",
         shows_fraction ? csv_member(result.throughput, &Throughput::fraction_of_limit) : "");
  column("limited_by", csv_member(result.throughput, &Throughput::limited_by));
  column("nominal", csv_member(result.throughput, &Throughput::nominal));
  column("speedup", csv_member(speed_up, &SpeedUp::ratio));
  column("speedup_over", csv_member(speed_up, [](const SpeedUp& s) { return s.over->variant; }));
  column("bound_used", csv_member(result.accuracy, &Accuracy::bound_used));
  column("allowance", csv_member(result.accuracy, &Accuracy::allowance));
  column("max_abs_error", csv_member(result.accuracy, &Accuracy::max_abs_error));
  column("max_rel_error", csv_member(result.accuracy, &Accuracy::max_rel_error));
  column("max_ulp", csv_member(result.accuracy, &Accuracy::max_ulp));
  column("checked", csv_member(result.accuracy, &Accuracy::checked));
  column("total", csv_member(result.accuracy, &Accuracy::total));
  column("change", csv_member(change, &CaseChange::verdict));
  column("before_s", csv_member(change, &CaseChange::before_s));
  column("expected_from", csv_field(result.expected_from));
}

void named_columns(const CaseResult& result, const auto& column) {
  for (const auto& [name, value] : result.params) column("params." + name, value);
  for (const auto& [name, value] : result.knobs) column("knobs." + name, value);
  for (const auto& [name, value] : result.inputs) column("inputs." + name, value);
  for (const auto& [name, value] : result.metrics) column("metrics." + name, value);
}

}  // namespace

void write_csv(std::ostream& out, const Results& results) {
  std::string line;
  fixed_columns({}, {}, nullptr, [&](const char* name, auto&&) { line.append(name) += ','; });
  std::unordered_map<std::string, std::size_t> places;
  for (const CaseResult& result : results.cases) {
    named_columns(result, [&](const std::string& name, auto&&) {
      if (places.try_emplace(name, places.size()).second) line.append(csv_text(name)) += ',';
    });
  }
  const auto end_line = [&] {
    line.back() = '\n';
    out << line;
    line.clear();
  };
  end_line();

  std::unordered_map<std::string_view, const CaseChange*> changes;
  if (results.comparison) {
    for (const CaseChange& change : results.comparison->cases) changes[change.id] = &change;
  }
  const auto speeds = speed_ups(results);
  for (std::size_t i = 0; i < results.cases.size(); ++i) {
    const CaseResult& result = results.cases[i];
    fixed_columns(result, speeds[i], changes[result.id],
                  [&](const char*, const std::string& field) { line.append(field) += ','; });
    std::vector<std::string> named(places.size());
    named_columns(result, [&](const std::string& name, const auto& value) {
      named[places[name]] = csv_field(value);
    });
    for (const std::string& field : named) line.append(field) += ',';
    end_line();
  }
}

}  // namespace gpuharness
