// Messages between the supervisor and its worker: CBOR, each behind its length, over a socket.
#pragma once

#include <chrono>
#include <exception>

#include "harness/report/record_fields.hpp"
#include "harness/run/job.hpp"
#include "harness/run/output_relay.hpp"

namespace gpuharness {

// Where a worker finds its end of the socket.
inline constexpr int worker_descriptor = 3;

class Channel {
 public:
  using Clock = std::chrono::steady_clock;

  struct Closed : std::exception {};
  struct TimedOut : std::exception {};

  // The relay is served while a message is awaited.
  explicit Channel(int descriptor, OutputRelay* relay = nullptr)
      : descriptor_{descriptor}, relay_{relay} {}
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  // Throws Closed.
  void send(const Json& message) const;

  // Throws Closed, TimedOut, Interrupted or OutputRelay::Flooded.
  [[nodiscard]] Json receive(Clock::time_point deadline = Clock::time_point::max()) const;

 private:
  void read(void* to, std::size_t bytes, Clock::time_point deadline) const;

  int descriptor_;
  OutputRelay* relay_;
};

void fields(Is<BenchSettings> auto& it, const auto& field) {
  field("plugins", it.plugins);
  field("seed", it.seed);
  field("gpu", it.gpu);
  field("local_rank", it.local_rank);
}

void fields(Is<ProblemRequest> auto& it, const auto& field) {
  field("op", it.op);
  field("params", it.params);
  field("inputs", it.inputs);
  field("folder", it.folder);
}

void fields(Is<TimingRule> auto& it, const auto& field) {
  field("min_samples", it.min_samples);
  field("budget_s", it.budget_s);
  field("precision", it.precision);
  field("interleave", it.interleave);
  field("graph", it.graph);
  field("cold_only", it.cold_only);
}

void fields(Is<Job> auto& it, const auto& field) {
  field("id", it.id);
  field("problem", it.problem);
  field("problem_number", it.problem_number);
  field("variant", it.variant);
  field("knobs", it.knobs);
  field("repeat", it.repeat);
  field("timing", it.timing);
  field("dump_folder", it.dump_folder);
  field("audit", it.audit);
  field("capture", it.capture);
  field("placement", it.placement);
  field("task", it.task);
  field("input_set", it.input_set);
  field("draw", it.draw);
  field("passed_digests", it.passed_digests);
}

void fields(Is<JobResult> auto& it, const auto& field) {
  field("outcome", it.outcome);
  field("is_bad_input", it.is_bad_input);
  field("is_tainted", it.is_tainted);
  field("was_prepared", it.was_prepared);
  field("has_input_sets", it.has_input_sets);
  field("ignored_the_decoy", it.ignored_the_decoy);
  field("launch_s", it.launch_s);
  field("sight", it.sight);
  field("unfilled_inputs", it.unfilled_inputs);
  field("passed_digests", it.passed_digests);
}

}  // namespace gpuharness
