// The keys of results.json. Stored files rely on them: add keys, and never rename one.
#pragma once

#include "harness/results/json_decode.hpp"
#include "harness/results/records.hpp"

namespace gpuharness {

inline constexpr int schema_version = 2;

void fields(Is<Limits> auto& record, const auto& field) {
  field("copy_bytes_per_s", record.copy_bytes_per_s);
  field("f32_flops_per_s", record.f32_flops_per_s);
  field("f64_flops_per_s", record.f64_flops_per_s);
  field("tensor_tf32_flops_per_s", record.tensor_tf32_flops_per_s);
  field("tensor_f16_flops_per_s", record.tensor_f16_flops_per_s);
  field("tensor_fp8_flops_per_s", record.tensor_fp8_flops_per_s);
  field("cached_write_bytes", record.cached_write_bytes);
}

void fields(Is<Clocks> auto& record, const auto& field) {
  field("sm_hz", record.sm_hz);
  field("sm_max_hz", record.sm_max_hz);
  field("memory_max_hz", record.memory_max_hz);
}

void fields(Is<DeviceInfo> auto& record, const auto& field) {
  field("backend", record.backend);
  field("index", record.index);
  field("name", record.name);
  field("processors", record.processors);
  field("memory_bytes", record.memory_bytes);
  field("cache_bytes", record.cache_bytes);
  field("compute_capability", record.compute_capability);
  field("cuda_runtime", record.cuda_runtime);
  field("driver", record.driver);
  field("clocks", record.clocks);
  field("pci_bus_id", record.pci_bus_id);
  field("uuid", record.uuid);
  field("mig", record.mig);
  field("other_processes", record.other_processes);
  field("limits", record.limits);
}

void fields(Is<gh::Arithmetic> auto& record, const auto& field) {
  field("accumulator", record.accumulator);
  field("tensor_cores", record.tensor_cores);
  field("fast_math", record.fast_math);
  field("flush_to_zero", record.flush_to_zero);
}

void fields(Is<Accuracy> auto& record, const auto& field) {
  field("max_abs_error", record.max_abs_error);
  field("max_rel_error", record.max_rel_error);
  field("max_ulp", record.max_ulp);
  field("bound_used", record.bound_used);
  field("checked", record.checked);
  field("total", record.total);
  field("allowance", record.allowance);
  field("depth", record.depth);
  field("ulp_histogram", record.ulp_histogram);
  field("statistical_used", record.statistical_used);
  field("rms_ratio", record.rms_ratio);
}

void fields(Is<ErrorMap> auto& record, const auto& field) {
  field("tile_rows", record.tile_rows);
  field("tile_columns", record.tile_columns);
  field("counts", record.counts);
  field("bound_used", record.bound_used);
  field("worst_tile", record.worst_tile);
}

void fields(Is<WrongElements> auto& record, const auto& field) {
  field("buffer", record.buffer);
  field("shape", record.shape);
  field("part_elements", record.part_elements);
  field("counts", record.counts);
  field("map", record.map);
}

void fields(Is<Timing> auto& record, const auto& field) {
  field("method", record.method);
  field("median_s", record.median_s);
  field("ci95_s", record.ci95_s);
  field("warm_s", record.warm_s);
  field("warm_launches", record.warm_launches);
  field("graph_s", record.graph_s);
  field("host_s", record.host_s);
  field("setup_s", record.setup_s);
  field("launch_bound", record.launch_bound);
  field("stages", record.stages);
  field("stopped_by", record.stopped_by);
  field("settled", record.settled);
  field("warm_up_samples", record.warm_up_samples);
  field("held", record.held);
  field("interleaved", record.interleaved);
  field("throttled_dropped", record.throttled_dropped);
  field("throttled_kept", record.throttled_kept);
  field("sample_launches", record.sample_launches);
  field("samples_s", record.samples_s);
}

void fields(Is<Throughput> auto& record, const auto& field) {
  field("bytes_per_s", record.bytes_per_s);
  field("warm_bytes_per_s", record.warm_bytes_per_s);
  field("flops_per_s", record.flops_per_s);
  field("items_per_s", record.items_per_s);
  field("fraction_of_limit", record.fraction_of_limit);
  field("limited_by", record.limited_by);
  field("nominal", record.nominal);
}

void fields(Is<MemoryUse> auto& record, const auto& field) {
  field("buffer_bytes", record.buffer_bytes);
  field("scratch_bytes", record.scratch_bytes);
  field("state_bytes", record.state_bytes);
}

void fields(Is<Audit> auto& record, const auto& field) {
  field("spoilings", record.findings);
  field("outputs", record.outputs);
  field("exempt", record.exempt);
  field("timed", record.is_timed);
}

void fields(Is<Outcome> auto& record, const auto& field) {
  field("status", record.status);
  field("reason", record.reason);
  field("details", record.details);
  field("notes", record.notes);
  field("input_sets", record.input_sets);
  field("input_sets_not_run", record.input_sets_not_run);
  field("defences", record.defences);
  field("defences_not_run", record.defences_not_run);
  field("cached", record.cached);
  field("accuracy", record.accuracy);
  field("wrong_elements", record.wrong_elements);
  field("metrics", record.metrics);
  field("memory", record.memory);
  field("timing", record.timing);
  field("audit", record.audit);
}

template <Is<CaseResult> Case>
void fields(Case& record, const auto& field) {
  field("id", record.id);
  field("op", record.op);
  field("variant", record.variant);
  field("backend", record.backend);
  field("vendor", record.vendor);
  field("baseline", record.baseline);
  field("arithmetic", record.arithmetic);
  field("params", record.params);
  field("inputs", record.inputs);
  field("expected_from", record.expected_from);
  field("knobs", record.knobs);
  field("problem_label", record.problem_label);
  field("knob_label", record.knob_label);
  fields(static_cast<std::conditional_t<std::is_const_v<Case>, const Outcome&, Outcome&>>(record),
         field);
  field("throughput", record.throughput);
  field("dump", record.dump);
  field("again", record.again);
}

void fields(Is<RequirementResult> auto& record, const auto& field) {
  field("id", record.id);
  field("place", record.place);
  field("key", record.key);
  field("wanted", record.wanted);
  field("over", record.over);
  field("measured", record.measured);
  field("status", record.status);
  field("reason", record.reason);
}

void fields(Is<PluginRecord> auto& record, const auto& field) {
  field("name", record.name);
  field("file", record.file);
  field("sha256", record.sha256);
  field("compiler", record.compiler);
  field("compiler_flags", record.compiler_flags);
}

void fields(Is<ShardRecord> auto& record, const auto& field) {
  field("index", record.index);
  field("count", record.count);
  field("replicate", record.replicate);
  field("config", record.config);
  field("node", record.node);
  field("device", record.device);
  field("positions", record.positions);
}

void fields(Is<Revision> auto& record, const auto& field) {
  field("commit", record.commit);
  field("dirty", record.dirty);
  field("subject", record.subject);
}

void fields(Is<Environment> auto& record, const auto& field) {
  field("version", record.version);
  field("commit", record.commit);
  field("dirty", record.dirty);
  field("revision", record.revision);
  field("host_name", record.host_name);
  field("seed", record.seed);
  field("started", record.started);
  field("wall_s", record.wall_s);
  field("interrupted", record.interrupted);
  field("check_only", record.check_only);
  field("once", record.once);
  field("guard_pages", record.guard_pages);
  field("thorough", record.thorough);
  field("profiler", record.profiler);
  field("no_gpu_reason", record.no_gpu_reason);
  field("devices", record.devices);
  field("plugins", record.plugins);
  field("shard", record.shard);
  field("merged_from", record.merged_from);
}

void fields(Is<Summary> auto& record, const auto& field) {
  field("passed", record.passed);
  field("failed", record.failed);
  field("inconclusive", record.inconclusive);
  field("skipped", record.skipped);
  field("requirements_met", record.requirements_met);
  field("requirements_missed", record.requirements_missed);
  field("requirements_not_evaluated", record.requirements_not_evaluated);
}

void fields(Is<CaseChange> auto& record, const auto& field) {
  field("id", record.id);
  field("verdict", record.verdict);
  field("before_s", record.before_s);
  field("after_s", record.after_s);
  field("ratio_ci95", record.ratio_ci95);
  field("p_value", record.p_value);
  field("bound_used_before", record.bound_used_before);
  field("bound_used_after", record.bound_used_after);
  field("less_accurate", record.less_accurate);
  field("before_samples_s", record.before_samples_s);
}

void fields(Is<BaselineRun> auto& record, const auto& field) {
  field("commit", record.commit);
  field("dirty", record.dirty);
  field("started", record.started);
  field("gpu", record.gpu);
  field("revision", record.revision);
}

void fields(Is<Changes> auto& record, const auto& field) {
  field("baseline", record.baseline);
  field("threshold", record.threshold);
  field("floor_s", record.floor_s);
  field("subset", record.subset);
  field("in_common", record.in_common);
  field("left_out", record.left_out);
  field("warnings", record.warnings);
  field("cases", record.cases);
}

void fields(Is<Results> auto& record, const auto& field) {
  field("environment", record.environment);
  field("requirements", record.requirements);
  field("comparison", record.comparison);
  field("cases", record.cases);
}

}  // namespace gpuharness
