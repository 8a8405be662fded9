// What a run found. Writers see nothing else, and results.json holds all of it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/common/arithmetic.hpp"
#include "harness/common/device.hpp"
#include "harness/common/value.hpp"
#include "harness/results/changes.hpp"

namespace gpuharness {

enum class Status : std::uint8_t { passed, failed, crashed, timeout, skipped, inconclusive };

// In order of looseness.
enum class ToleranceKind : std::uint8_t { exact, derived, statistical, estimated, chosen };

struct Accuracy {
  double max_abs_error = 0;
  double max_rel_error = 0;
  double max_ulp = 0;
  double bound_used = 0;  // the largest error over its tolerance
  std::uint64_t checked = 0;
  std::uint64_t total = 0;
  ToleranceKind allowance = ToleranceKind::exact;
  std::optional<std::uint64_t> depth;
  // Of one launch's stated elements. Entry 0 counts errors of at most 1/2 ULP, and entry k
  // those of at most 2^(k - 1) that no earlier entry counts. Entry 33 takes all the rest.
  std::vector<std::uint64_t> ulp_histogram;
  // These two are there where a statistical bound is known, even if patterned inputs keep it from
  // deciding the case: the largest error over that bound, and the root mean square of the errors
  // over their predicted deviations.
  std::optional<double> statistical_used;
  std::optional<double> rms_ratio;
};

// An output as a matrix that is cut into tiles. Its last axis gives the columns, and all the other
// axes together give the rows. The two lists have an entry for each tile, in row-major order.
struct ErrorMap {
  static constexpr std::size_t max_tiles_per_side = 32;

  std::uint64_t tile_rows = 1;
  std::uint64_t tile_columns = 1;
  std::vector<std::uint64_t> counts;  // of wrong elements
  std::vector<double> bound_used;     // the largest error of a wrong element, over its tolerance
  std::uint64_t worst_tile = 0;
};

// Where in an output its wrong elements lie.
struct WrongElements {
  static constexpr std::size_t most_parts = 128;

  std::string buffer;
  std::vector<std::uint64_t> shape;
  std::uint64_t part_elements = 1;    // the flattened buffer is cut into parts of this length
  std::vector<std::uint64_t> counts;  // for each part
  std::optional<ErrorMap> map;        // if the output has several rows and several columns
};

enum class StopReason : std::uint8_t { precision, budget, sample_limit };

// CUPTI's activity records, CUDA events, or the host's steady clock.
enum class TimingMethod : std::uint8_t { cupti, events, clock };

struct Timing {
  // A GPU's time that has no method was taken with events, after a flush that wrote to the cache.
  std::optional<TimingMethod> method;
  double median_s = 0;
  std::array<double, 2> ci95_s{};
  std::vector<double> samples_s;
  std::uint64_t sample_launches = 1;  // each sample is the mean of this many launches
  std::uint64_t warm_up_samples = 0;  // left out, because the time had not settled yet
  bool settled = true;                // false if the time still moved when sampling ended
  Named<double> stages;
  double warm_s = 0;
  std::uint64_t warm_launches = 0;  // in each warm batch
  std::optional<double> graph_s;    // as `warm_s`, with the batch replayed from a CUDA graph
  std::optional<double> host_s;     // the launch call, on the CPU
  std::optional<double> setup_s;    // the variant's set-up, until the GPU has finished it
  bool launch_bound = false;        // the launch call takes longer than the work that it queues
  std::uint64_t throttled_dropped = 0;
  std::uint64_t throttled_kept = 0;
  StopReason stopped_by = StopReason::precision;
  bool held = false;         // whether a blocking kernel kept launch delays out
  bool interleaved = false;  // whether its samples took turns with those of other variants
};

enum class Bottleneck : std::uint8_t { memory, arithmetic };

struct Throughput {
  double bytes_per_s = 0;
  double warm_bytes_per_s = 0;
  double flops_per_s = 0;
  double items_per_s = 0;
  double fraction_of_limit = 0;
  Bottleneck limited_by = Bottleneck::memory;
  bool nominal = false;

  // A nominal count that passes the limit only shows that the variant skips work.
  [[nodiscard]] bool has_share_of_limit() const {
    return fraction_of_limit > 0 && (!nominal || fraction_of_limit <= 1);
  }
};

struct MemoryUse {
  std::uint64_t buffer_bytes = 0;
  std::uint64_t scratch_bytes = 0;
  std::uint64_t state_bytes = 0;
};

// What became of a mutated output, in order of strictness.
enum class Finding : std::uint8_t { unchanged, accepted, rejected };

struct Audit {
  Named<Finding> findings;          // of the mutations of the whole launch
  Named<Named<Finding>> outputs;    // for each output, those of its own mutations
  std::vector<std::string> exempt;  // the outputs that are judged by statistics
  bool is_timed = false;  // the config times the problem, so no other problem covers for it

  // Keeps the stricter of each pair of findings.
  void include(const Audit& other) {
    const auto keep_stricter = [](Named<Finding>& into, const Named<Finding>& from) {
      for (const auto& [name, finding] : from)
        entry(into, name) = std::max(entry(into, name), finding);
    };
    keep_stricter(findings, other.findings);
    for (const auto& [name, own] : other.outputs) keep_stricter(entry(outputs, name), own);
    for (const std::string& name : other.exempt) {
      if (std::ranges::count(exempt, name) == 0) exempt.push_back(name);
    }
  }
};

// What running a case gives.
struct Outcome {
  Status status = Status::skipped;
  std::string reason;
  std::vector<std::string> details;
  std::optional<Accuracy> accuracy;
  std::optional<WrongElements> wrong_elements;
  std::optional<Timing> timing;
  std::optional<MemoryUse> memory;
  Named<double> metrics;
  std::optional<Audit> audit;
  std::vector<std::string> notes;         // what a reader should know, whatever the status
  std::vector<std::string> input_sets;    // that it passed, besides the declared inputs
  std::vector<std::string> defences;      // that it passed
  Named<std::string> input_sets_not_run;  // each with the reason
  Named<std::string> defences_not_run;
  // What came from the cache: the reference of an input set, "review", or a sanitizer's verdict.
  std::vector<std::string> cached;

  // Whether it fails the gate, as an inconclusive case does too.
  [[nodiscard]] bool is_failure() const {
    return status != Status::passed && status != Status::skipped;
  }
};

struct CaseResult : Outcome {
  std::string id;
  std::string op;
  std::string variant;
  BackendKind backend = BackendKind::host;
  bool vendor = false;
  bool baseline = false;      // speed-ups are given against it, where no vendor's variant ran
  gh::Arithmetic arithmetic;  // as the variant declares it
  Named<Value> params;
  Named<std::string> inputs;
  std::optional<std::string> expected_from;  // what stood in for the reference, if anything did
  Named<std::int64_t> knobs;
  std::string problem_label;  // the parameters and inputs that the config wrote
  std::string knob_label;     // the knobs that it wrote
  std::optional<Throughput> throughput;
  std::optional<std::string> dump;
  std::optional<std::string> again;  // the command that repeats a failure

  [[nodiscard]] bool shares_problem_with(const CaseResult& other) const {
    return op == other.op && params == other.params && inputs == other.inputs;
  }
};

enum class Verdict : std::uint8_t { met, missed, not_evaluated };

struct RequirementResult {
  std::string id;  // of the case
  std::string place;
  std::string key;
  double wanted = 0;
  std::optional<std::string> over;
  std::optional<double> measured;
  Verdict status = Verdict::not_evaluated;
  std::string reason;
};

struct PluginRecord {
  std::string name;
  std::string file;
  std::string sha256;
  std::string compiler;
  std::string compiler_flags;
};

// One process's part of a run on many GPUs.
struct ShardRecord {
  std::uint64_t index = 1;  // from 1
  std::uint64_t count = 1;
  bool replicate = false;  // each shard has every case
  std::string config;      // a digest of what all the shards were asked to do
  std::string node;
  std::string device;                    // "GPU 3 (its PCI address)", or "the host"
  std::vector<std::uint64_t> positions;  // of its cases in the whole; empty once merged
};

struct Environment {
  std::string version;
  std::string commit;
  bool dirty = false;
  std::optional<Revision> revision;  // the user's, whereas `commit` is that of gpuharness
  std::optional<std::string> host_name;
  std::int64_t seed = 0;
  std::string started;  // UTC
  double wall_s = 0;
  bool interrupted = false;
  bool check_only = false;
  bool once = false;
  bool guard_pages = false;
  bool thorough = false;
  std::optional<std::string> profiler;  // the tool under which it ran, which distorts its times
  std::optional<std::string> no_gpu_reason;
  std::vector<DeviceInfo> devices;  // those that the run used
  std::vector<PluginRecord> plugins;
  std::optional<ShardRecord> shard;
  std::optional<std::vector<ShardRecord>> merged_from;

  // Null if the run did not use that backend.
  [[nodiscard]] const DeviceInfo* device(BackendKind backend) const {
    for (const DeviceInfo& used : devices) {
      if (used.backend == backend) return &used;
    }
    return nullptr;
  }
};

struct Summary {
  std::uint64_t passed = 0;
  std::uint64_t failed = 0;
  std::uint64_t inconclusive = 0;
  std::uint64_t skipped = 0;
  std::uint64_t requirements_met = 0;
  std::uint64_t requirements_missed = 0;
  std::uint64_t requirements_not_evaluated = 0;

  [[nodiscard]] bool fails_the_gate() const {
    return failed + inconclusive + requirements_missed > 0;
  }
};

struct Results {
  Environment environment;
  std::vector<CaseResult> cases;
  std::vector<RequirementResult> requirements;
  std::optional<Changes> comparison;  // with a baseline

  [[nodiscard]] Summary summary() const {
    Summary counts;
    for (const CaseResult& result : cases) {
      if (result.status == Status::passed) ++counts.passed;
      if (result.status == Status::skipped) ++counts.skipped;
      if (result.is_failure())
        ++(result.status == Status::inconclusive ? counts.inconclusive : counts.failed);
    }
    for (const RequirementResult& result : requirements) {
      if (result.status == Verdict::met) ++counts.requirements_met;
      if (result.status == Verdict::missed) ++counts.requirements_missed;
      if (result.status == Verdict::not_evaluated) ++counts.requirements_not_evaluated;
    }
    return counts;
  }
};

// The words of results.json, in the order of each enumeration.
constexpr auto words_of(Status /*unused*/) {
  return std::array{"passed", "failed", "crashed", "timeout", "skipped", "inconclusive"};
}
constexpr auto words_of(ToleranceKind /*unused*/) {
  return std::array{"exact", "derived", "statistical", "estimated", "chosen"};
}
constexpr auto words_of(StopReason /*unused*/) {
  return std::array{"precision", "budget", "sample_limit"};
}
constexpr auto words_of(TimingMethod /*unused*/) { return std::array{"cupti", "events", "clock"}; }
constexpr auto words_of(Bottleneck /*unused*/) { return std::array{"memory", "arithmetic"}; }
constexpr auto words_of(Finding /*unused*/) {
  return std::array{"unchanged", "accepted", "rejected"};
}
constexpr auto words_of(Verdict /*unused*/) { return std::array{"met", "missed", "not_evaluated"}; }
constexpr auto words_of(BackendKind /*unused*/) {
  return std::array{name_of(BackendKind::host), name_of(BackendKind::cuda)};
}

}  // namespace gpuharness
