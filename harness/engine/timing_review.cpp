#include "harness/engine/timing_review.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/common/errors.hpp"
#include "harness/common/text.hpp"
#include "harness/engine/defence_names.hpp"
#include "harness/stats/settling.hpp"

namespace gpuharness {
namespace {

// The uncertainty of the difference between two short times.
constexpr double timer_uncertainty_s = 0.25e-6;
// Any launch call takes a few microseconds, so a smaller excess is not worth a note.
constexpr double notable_host_excess_s = 10e-6;

// The bytes that must pass through DRAM. A cold launch must read its inputs from there. Of much
// larger traffic, no more than the size of the cache can stay out of it.
double certain_traffic(const PreparedProblem& prepared, double cache_bytes) {
  const double declared = prepared.problem().spec().work.bytes;
  double inputs = 0;
  double outputs = 0;
  for (const BufferSpec& buffer : prepared.buffers())
    (buffer.is_output ? outputs : inputs) += static_cast<double>(buffer.bytes());
  const double reads = std::min(inputs, declared - outputs);
  return inputs + outputs > 4 * cache_bytes ? std::max(reads, declared - cache_bytes) : reads;
}

// Rejects a time that beats DRAM bandwidth, once the time of an empty kernel is taken off.
void check_bandwidth(const Timed& timed, const PreparedProblem& prepared, const Backend& backend) {
  const double traffic = certain_traffic(prepared, static_cast<double>(backend.info().cache_bytes));
  const double bandwidth = backend.theoretical_bandwidth();
  const double working_s = std::max(timed.timing.median_s - timed.empty_kernel_s, 0.0);
  if (traffic <= bandwidth * (working_s + timer_uncertainty_s)) return;
  throw CaseFailure{
      fmt::format(
          "it cannot have moved {} in {}: that beats the memory's theoretical bandwidth of {}",
          format_bytes(prepared.problem().spec().work.bytes), format_seconds(timed.timing.median_s),
          format_rate(bandwidth, "B/s")),
      {"It skips work that makes no difference on these inputs, or the operation overstates its "
       "bytes.",
       "If a right variant may skip work, declare the work with .nominal = true."}};
}

void add_timing_notes(const Timed& timed, bool can_hold, std::vector<std::string>& notes) {
  const Timing& timing = timed.timing;
  if (timing.method == TimingMethod::cupti && !timing.held) {
    notes.emplace_back(
        "It runs on a stream of its own, which cannot be held, so its time includes any launch "
        "delays between its kernels.");
  } else if (timed.has_own_stream && timed.why_no_cupti) {
    notes.push_back(
        fmt::format("It is timed with events, which include the whole call on the CPU, because {}.",
                    *timed.why_no_cupti));
  } else if (can_hold && !timing.held) {
    notes.emplace_back(
        "The launch waits for the GPU, so it is timed with events, and its time includes the "
        "host's launch delays.");
  } else if (timed.why_no_cupti) {
    notes.push_back(fmt::format(
        "It is timed with events, which add a few microseconds, because {}.", *timed.why_no_cupti));
  }
  const double host_s = timing.host_s.value_or(0);
  if (timing.launch_bound && host_s > timing.median_s + notable_host_excess_s) {
    notes.push_back(
        fmt::format("The launch call takes {} on the CPU, and its work {} on the GPU, so the CPU "
                    "would limit a loop of launches.",
                    format_seconds(host_s), format_seconds(timing.median_s)));
  }
  if (!timing.settled) {
    const Settling settling{timing.samples_s};
    notes.push_back(
        fmt::format("The time did not settle: it began at {} and ended at {}, around a median of "
                    "{}. Raise timing.budget_s.",
                    format_seconds(settling.first_level()), format_seconds(settling.last_level()),
                    format_seconds(timing.median_s)));
  }
}

}  // namespace

void review_timing(const Timed& timed, const PreparedProblem& prepared, Backend& backend,
                   Outcome& outcome) {
  if (prepared.problem().spec().work.nominal == 0) {
    check_bandwidth(timed, prepared, backend);
    add_defence(outcome, defence::bandwidth);
  }
  outcome.timing = timed.timing;
  add_timing_notes(timed, backend.timeline().can_hold(), outcome.notes);
  if (timed.why_no_graph && backend.timeline().is_on_gpu())
    outcome.details.push_back("It cannot be recorded as a graph: " + *timed.why_no_graph);
}

}  // namespace gpuharness
