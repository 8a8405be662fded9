// The keys of results.json. Stored files rely on them: add keys, and never rename one.
#pragma once

#include "harness/report/json_decode.hpp"
#include "harness/report/records.hpp"

namespace gpuharness {

inline constexpr int schema_version = 2;

void fields(Is<Limits> auto& it, const auto& field) {
  field("copy_bytes_per_s", it.copy_bytes_per_s);
  field("f32_flops_per_s", it.f32_flops_per_s);
  field("f64_flops_per_s", it.f64_flops_per_s);
}

void fields(Is<Clocks> auto& it, const auto& field) {
  field("sm_hz", it.sm_hz);
  field("sm_max_hz", it.sm_max_hz);
  field("memory_max_hz", it.memory_max_hz);
}

void fields(Is<DeviceInfo> auto& it, const auto& field) {
  field("backend", it.backend);
  field("index", it.index);
  field("name", it.name);
  field("processors", it.processors);
  field("memory_bytes", it.memory_bytes);
  field("cache_bytes", it.cache_bytes);
  field("compute_capability", it.compute_capability);
  field("cuda_runtime", it.cuda_runtime);
  field("driver", it.driver);
  field("clocks", it.clocks);
  field("pci_bus_id", it.pci_bus_id);
  field("uuid", it.uuid);
  field("mig", it.mig);
  field("other_processes", it.other_processes);
  field("limits", it.limits);
}

void fields(Is<Accuracy> auto& it, const auto& field) {
  field("max_abs_error", it.max_abs_error);
  field("max_rel_error", it.max_rel_error);
  field("max_ulp", it.max_ulp);
  field("bound_used", it.bound_used);
  field("checked", it.checked);
  field("total", it.total);
  field("allowance", it.allowance);
  field("depth", it.depth);
  field("ulp_histogram", it.ulp_histogram);
  field("statistical_used", it.statistical_used);
  field("rms_ratio", it.rms_ratio);
}

void fields(Is<WrongElements> auto& it, const auto& field) {
  field("buffer", it.buffer);
  field("shape", it.shape);
  field("part_elements", it.part_elements);
  field("counts", it.counts);
}

void fields(Is<Timing> auto& it, const auto& field) {
  field("median_s", it.median_s);
  field("ci95_s", it.ci95_s);
  field("warm_s", it.warm_s);
  field("warm_launches", it.warm_launches);
  field("graph_s", it.graph_s);
  field("stages", it.stages);
  field("stopped_by", it.stopped_by);
  field("held", it.held);
  field("interleaved", it.interleaved);
  field("throttled_dropped", it.throttled_dropped);
  field("throttled_kept", it.throttled_kept);
  field("sample_launches", it.sample_launches);
  field("samples_s", it.samples_s);
}

void fields(Is<Throughput> auto& it, const auto& field) {
  field("bytes_per_s", it.bytes_per_s);
  field("warm_bytes_per_s", it.warm_bytes_per_s);
  field("flops_per_s", it.flops_per_s);
  field("items_per_s", it.items_per_s);
  field("fraction_of_limit", it.fraction_of_limit);
  field("limited_by", it.limited_by);
  field("nominal", it.nominal);
}

void fields(Is<MemoryUse> auto& it, const auto& field) {
  field("buffer_bytes", it.buffer_bytes);
  field("scratch_bytes", it.scratch_bytes);
  field("state_bytes", it.state_bytes);
}

void fields(Is<Audit> auto& it, const auto& field) {
  field("spoilings", it.findings);
  field("outputs", it.outputs);
  field("exempt", it.exempt);
  field("timed", it.is_timed);
}

void fields(Is<Outcome> auto& it, const auto& field) {
  field("status", it.status);
  field("reason", it.reason);
  field("details", it.details);
  field("notes", it.notes);
  field("input_sets", it.input_sets);
  field("input_sets_not_run", it.input_sets_not_run);
  field("defences", it.defences);
  field("defences_not_run", it.defences_not_run);
  field("accuracy", it.accuracy);
  field("wrong_elements", it.wrong_elements);
  field("metrics", it.metrics);
  field("memory", it.memory);
  field("timing", it.timing);
  field("audit", it.audit);
}

template <Is<CaseResult> Case>
void fields(Case& it, const auto& field) {
  field("id", it.id);
  field("op", it.op);
  field("variant", it.variant);
  field("backend", it.backend);
  field("vendor", it.vendor);
  field("params", it.params);
  field("inputs", it.inputs);
  field("knobs", it.knobs);
  field("problem_label", it.problem_label);
  field("knob_label", it.knob_label);
  fields(static_cast<std::conditional_t<std::is_const_v<Case>, const Outcome&, Outcome&>>(it),
         field);
  field("throughput", it.throughput);
  field("dump", it.dump);
  field("again", it.again);
}

void fields(Is<RequirementResult> auto& it, const auto& field) {
  field("id", it.id);
  field("place", it.place);
  field("key", it.key);
  field("wanted", it.wanted);
  field("over", it.over);
  field("measured", it.measured);
  field("status", it.status);
  field("reason", it.reason);
}

void fields(Is<PluginRecord> auto& it, const auto& field) {
  field("name", it.name);
  field("file", it.file);
  field("sha256", it.sha256);
  field("compiler", it.compiler);
  field("compiler_flags", it.compiler_flags);
}

void fields(Is<ShardRecord> auto& it, const auto& field) {
  field("index", it.index);
  field("count", it.count);
  field("replicate", it.replicate);
  field("config", it.config);
  field("node", it.node);
  field("device", it.device);
  field("positions", it.positions);
}

void fields(Is<Revision> auto& it, const auto& field) {
  field("commit", it.commit);
  field("dirty", it.dirty);
  field("subject", it.subject);
}

void fields(Is<Environment> auto& it, const auto& field) {
  field("version", it.version);
  field("commit", it.commit);
  field("dirty", it.dirty);
  field("revision", it.revision);
  field("host_name", it.host_name);
  field("seed", it.seed);
  field("started", it.started);
  field("wall_s", it.wall_s);
  field("interrupted", it.interrupted);
  field("check_only", it.check_only);
  field("guard_pages", it.guard_pages);
  field("thorough", it.thorough);
  field("profiler", it.profiler);
  field("no_gpu_reason", it.no_gpu_reason);
  field("devices", it.devices);
  field("plugins", it.plugins);
  field("shard", it.shard);
  field("merged_from", it.merged_from);
}

void fields(Is<Summary> auto& it, const auto& field) {
  field("passed", it.passed);
  field("failed", it.failed);
  field("inconclusive", it.inconclusive);
  field("skipped", it.skipped);
  field("requirements_met", it.requirements_met);
  field("requirements_missed", it.requirements_missed);
  field("requirements_not_evaluated", it.requirements_not_evaluated);
}

void fields(Is<CaseChange> auto& it, const auto& field) {
  field("id", it.id);
  field("verdict", it.verdict);
  field("before_s", it.before_s);
  field("after_s", it.after_s);
  field("ratio_ci95", it.ratio_ci95);
  field("p_value", it.p_value);
  field("bound_used_before", it.bound_used_before);
  field("bound_used_after", it.bound_used_after);
  field("less_accurate", it.less_accurate);
  field("before_samples_s", it.before_samples_s);
}

void fields(Is<BaselineRun> auto& it, const auto& field) {
  field("commit", it.commit);
  field("dirty", it.dirty);
  field("started", it.started);
  field("gpu", it.gpu);
  field("revision", it.revision);
}

void fields(Is<Changes> auto& it, const auto& field) {
  field("baseline", it.baseline);
  field("threshold", it.threshold);
  field("floor_s", it.floor_s);
  field("subset", it.subset);
  field("in_common", it.in_common);
  field("left_out", it.left_out);
  field("warnings", it.warnings);
  field("cases", it.cases);
}

void fields(Is<Results> auto& it, const auto& field) {
  field("environment", it.environment);
  field("requirements", it.requirements);
  field("comparison", it.comparison);
  field("cases", it.cases);
}

}  // namespace gpuharness
