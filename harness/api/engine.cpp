#include "gpuharness/engine.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iostream>

#include "harness/api/diagnoses.hpp"
#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"
#include "harness/report/digest.hpp"
#include "harness/report/wording.hpp"
#include "harness/run/supervisor.hpp"

namespace gh {
namespace {

using namespace gpuharness;

RunOptions options_of(const Cases& cases, bool check_only) {
  RunOptions options;
  options.configs = {cases.config};
  options.filters = cases.filter;
  options.settings = cases.set;
  options.plugins = cases.plugin;
  options.against = cases.against;
  options.seed = cases.seed;
  options.check_only = check_only;
  if (cases.device)
    options.device =
        static_cast<DeviceChoice>(choice_setting("device", *cases.device, device_choices));
  return options;
}

void ignore_progress(std::size_t /*number*/, std::size_t /*count*/, const std::string& /*id*/) {}

}  // namespace

void check(const Cases& cases) {
  Supervisor supervisor{options_of(cases, true)};
  const Results results = supervisor.run(ignore_progress);
  const std::vector<std::string> failures = diagnoses(results);
  if (!failures.empty()) throw CheckFailed{fmt::format("{}", fmt::join(failures, "\n"))};
  // A test that passes must still say what it could not check.
  for (const std::string& warning : run_warnings(results))
    std::clog << "gpuharness: " << printable(warning) << '\n';
}

struct Engine::State {
  explicit State(const Cases& cases) : supervisor{options_of(cases, false)} {}

  Supervisor supervisor;
  Results results = supervisor.blank_results();
};

Engine::Engine(const Cases& cases) : state_{std::make_unique<State>(cases)} {
  state_->supervisor.dismiss();
}

Engine::~Engine() = default;

// A variant that needs an absent GPU is listed too, so that it is seen to be skipped.
std::vector<std::string> Engine::timed_cases() const {
  std::vector<std::string> ids;
  for (const Selected& selected : state_->supervisor.selected()) {
    if (selected.planned->timing) ids.push_back(selected.planned->id);
  }
  return ids;
}

Measurement Engine::measure(const std::string& id) {
  const std::vector<std::string> ids = timed_cases();
  if (std::ranges::count(ids, id) == 0)
    throw gpuharness::BadInput{
        fmt::format(R"(there is no timed case "{}". {})", id, suggest(id, ids))};
  state_->supervisor.run_again({id}, ignore_progress, state_->results);
  const CaseResult& result = *std::ranges::find(state_->results.cases, id, &CaseResult::id);

  Measurement measured;
  if (!result.timing) {
    measured.status =
        result.is_failure() ? Measurement::Status::failed : Measurement::Status::skipped;
    measured.message = diagnosis(fmt::format("{}: {}", word_of(result.status), result.reason),
                                 result.details, result.again);
    return measured;
  }
  const Throughput throughput = result.throughput.value_or(Throughput{});
  return {Measurement::Status::passed,
          printable(limits_of_check(result)),
          result.timing->median_s,
          result.timing->samples_s.size(),
          throughput.bytes_per_s,
          throughput.items_per_s,
          result.accuracy ? result.accuracy->bound_used : 0};
}

}  // namespace gh
