#include "gpuharness/plugin.hpp"

#include "plugins/cert/variants.hpp"

namespace cert {
namespace {

gh::Operation<CertOp> add(gh::Plugin& plugin, const char* name, Form form, bool has_debug,
                          const char* summary) {
  return plugin.operation<CertOp>(name, expect_answers, name, form, has_debug)
      .summary(summary)
      .inputs(generate)
      .cuda("original", GH_IF_CUDA(original), {.synchronises = true, .baseline = true});
}

void add_plain(gh::Plugin& plugin, const char* name, Form form, const char* summary) {
  const gh::Knob lanes{"lanes", 0, {0, 32}, "threads that share a motion; 0 is automatic"};
  const gh::Knob shared_map{"shared_map", 1, {0, 1}, "0 leaves the support map in global memory"};
  const gh::Knob always{"always_screen", 0, {0, 1}, "1 screens faces even in a small problem"};
  add(plugin, name, form, false, summary)
      .cuda("batched", GH_IF_CUDA(batched), {.knobs = {lanes}})
      .cuda("tuned", GH_IF_CUDA(tuned), {.knobs = {lanes, shared_map, always}})
      .host("host", host);
}

void add_debug(gh::Plugin& plugin, const char* name, Form form, const char* summary) {
  add(plugin, name, form, true, summary)
      .cuda("batched", GH_IF_CUDA(batched_debug))
      .cuda("tuned", GH_IF_CUDA(tuned_debug))
      .host("host", host_debug);
}

}  // namespace
}  // namespace cert

GPUHARNESS_PLUGIN(plugin, "cert") {
  using namespace cert;
  add_plain(plugin, "check_cert", Form::around_body,
            "does a motion stay in a dilated polytope around its start?");
  add_plain(plugin, "check_cert2", Form::stored, "does a motion stay in a stored polytope?");
  add_debug(plugin, "check_cert_dbg", Form::around_body,
            "check_cert, with a flag for each pair and debug records");
  add_debug(plugin, "check_cert2_dbg", Form::stored,
            "check_cert2, with a flag for each pair and debug records");
}
