#include "gpuharness/plugin.hpp"

#include "plugins/lattice/check/expectations.hpp"
#include "plugins/lattice/variants.hpp"

namespace lattice {
namespace {

template <class R>
void add(gh::Plugin& plugin, const char* name, FieldKind kind, const char* summary) {
  auto operation = plugin.operation<Conversion<R>>(name, reference<R>, name, kind);
  operation.summary(summary)
      .inputs(generate<R>)
      .cuda("original", GH_IF_CUDA(launch_original<R>), {.baseline = true})
      .cuda("tuned", GH_IF_CUDA(launch_tuned<R>))
      .host("host", launch_host<R>);
  if (kind == FieldKind::gauge_links) operation.review(review<R>);
}

}  // namespace
}  // namespace lattice

GPUHARNESS_PLUGIN(plugin, "lattice") {
  using namespace lattice;
  using enum FieldKind;
  add<Narrow>(plugin, "assign_ud2u", gauge_links, "gauge links, double to float");
  add<Widen>(plugin, "assign_u2ud", gauge_links, "gauge links, float to double");
  add<Narrow>(plugin, "assign_ud2u_f", represented_links, "represented links, double to float");
  add<Widen>(plugin, "assign_u2ud_f", represented_links, "represented links, float to double");
  add<Narrow>(plugin, "assign_sd2s", spinors, "spinors, double to float");
  add<Widen>(plugin, "assign_s2sd", spinors, "spinors, float to double");
  add<AddNarrowed>(plugin, "add_assign_sd2s", spinors,
                   "spinors, float y += double x, rounding twice");
  add<AddWidened>(plugin, "add_assign_s2sd", spinors, "spinors, double y += float x");
}
