// The fields of the messages between the supervisor and its worker. They are never stored, so they
// may change freely.
#pragma once

#include "harness/common/progress.hpp"
#include "harness/engine/job.hpp"
#include "harness/results/record_fields.hpp"

namespace gpuharness {

void fields(Is<Knob> auto& record, const auto& field) {
  field("name", record.name);
  field("help", record.help);
  field("fallback", record.fallback);
  field("min", record.min);
  field("max", record.max);
  field("values", record.values);
}

void fields(Is<Variant> auto& record, const auto& field) {
  field("name", record.name);
  field("backend", record.backend);
  field("knobs", record.knobs);
  field("alias", record.alias);
  field("flags", record.flags);
  field("is_built", record.is_built);
  field("arithmetic", record.arithmetic);
}

void fields(Is<Operation> auto& record, const auto& field) {
  field("name", record.name);
  field("summary", record.summary);
  field("variants", record.variants);
  field("plugin", record.plugin);
}

void fields(Is<PluginInfo> auto& record, const auto& field) {
  field("name", record.name);
  field("file", record.file);
  field("compiler", record.compiler);
  field("compiler_flags", record.compiler_flags);
  field("operations", record.operations);
}

void fields(Is<Catalog> auto& record, const auto& field) {
  field("plugins", record.plugins);
  field("operations", record.operations);
  field("other_libraries", record.other_libraries);
}

void fields(Is<Parameter> auto& record, const auto& field) {
  field("name", record.name);
  field("help", record.help);
  field("accepts", record.accepts);
  field("value", record.value);
  field("is_path", record.is_path);
}

void fields(Is<ArrayLayout> auto& record, const auto& field) {
  field("type", record.type);
  field("shape", record.shape);
}

void fields(Is<BufferSpec> auto& record, const auto& field) {
  field("name", record.name);
  field("layout", record.layout);
  field("count", record.count);
  field("offset", record.offset);
  field("is_output", record.is_output);
  field("is_constant", record.is_constant);
  field("overwrites", record.overwrites);
  field("padding", record.padding);
}

void fields(Is<ProblemSpec> auto& record, const auto& field) {
  field("parameters", record.parameters);
  field("buffers", record.buffers);
  field("work", record.work);
  field("depth_limit", record.depth_limit);
  field("working_bytes", record.working_bytes);
}

void fields(Is<OpenedProblem> auto& record, const auto& field) {
  field("request", record.request);
  field("spec", record.spec);
}

void fields(Is<RunnerSettings> auto& record, const auto& field) {
  field("plugins", record.plugins);
  field("seed", record.seed);
  field("gpu", record.gpu);
  field("local_rank", record.local_rank);
  field("uses_cache", record.uses_cache);
}

void fields(Is<NamedDistribution> auto& record, const auto& field) {
  field("kind", record.kind);
  field("arguments", record.arguments);
}

void fields(Is<ExpectedSource> auto& record, const auto& field) {
  field("files", record.files);
  field("variant", record.variant);
  field("rtol", record.rtol);
  field("atol", record.atol);
}

void fields(Is<ProblemRequest> auto& record, const auto& field) {
  field("op", record.op);
  field("params", record.params);
  field("inputs", record.inputs);
  field("folder", record.folder);
  field("distributions", record.distributions);
  field("expected", record.expected);
}

void fields(Is<TimingRule> auto& record, const auto& field) {
  field("min_samples", record.min_samples);
  field("budget_s", record.budget_s);
  field("precision", record.precision);
  field("interleave", record.interleave);
  field("graph", record.graph);
  field("method", record.method);
  field("cold_only", record.cold_only);
}

void fields(Is<Job> auto& record, const auto& field) {
  field("id", record.id);
  field("problem", record.problem);
  field("problem_number", record.problem_number);
  field("variant", record.variant);
  field("knobs", record.knobs);
  field("repeat", record.repeat);
  field("timing", record.timing);
  field("dump_folder", record.dump_folder);
  field("audit", record.audit);
  field("capture", record.capture);
  field("placement", record.placement);
  field("task", record.task);
  field("input_set", record.input_set);
  field("draw", record.draw);
  field("passed_digests", record.passed_digests);
}

void fields(Is<LaunchProgress> auto& record, const auto& field) {
  field("done", record.done);
  field("total", record.total);
  field("elapsed_s", record.elapsed_s);
}

void fields(Is<JobResult> auto& record, const auto& field) {
  field("outcome", record.outcome);
  field("is_bad_input", record.is_bad_input);
  field("is_tainted", record.is_tainted);
  field("made_stray_access", record.made_stray_access);
  field("was_prepared", record.was_prepared);
  field("has_input_sets", record.has_input_sets);
  field("is_python", record.is_python);
  field("ignored_the_decoy", record.ignored_the_decoy);
  field("launch_s", record.launch_s);
  field("zero_check", record.zero_check);
  field("unfilled_inputs", record.unfilled_inputs);
  field("passed_digests", record.passed_digests);
}

}  // namespace gpuharness

// In the global namespace, where argument-dependent lookup finds it.
void fields(gpuharness::Is<gh_work> auto& record, const auto& field) {
  field("bytes", record.bytes);
  field("flops", record.flops);
  field("items", record.items);
  field("flop_type", record.flop_type);
  field("nominal", record.nominal);
}
