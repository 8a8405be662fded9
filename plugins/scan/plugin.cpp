#include "gpuharness/plugin.hpp"

#include "plugins/scan/variants.hpp"

namespace scan {
namespace {

void add(gh::Plugin& plugin, const char* name, Kind kind, const char* summary) {
  const std::vector<gh::Knob> launch_shape{
      {"vt",
       5,
       {1, max_vt},
       "consecutive items that a thread owns",
       {1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13, 16}},
      {"threads", 128, {32, 1024}, "threads in a block", {32, 64, 128, 256, 512, 1024}}};
  plugin.operation<Scan>(name, reference, kind)
      .summary(summary)
      .inputs(generate)
      .cuda("original", GH_IF_CUDA(set_up_original), {.baseline = true, .knobs = launch_shape})
      .cuda("original2", GH_IF_CUDA(set_up_original2), {.knobs = launch_shape})
      // Thrust's reduce returns its result to the host.
      .cuda("thrust", GH_IF_CUDA(set_up_thrust),
            {.vendor = true, .synchronises = kind == Kind::reduce})
      .cuda("cub", GH_IF_CUDA(set_up_cub), {.vendor = true})
      .cuda("tuned", GH_IF_CUDA(set_up_tuned))
      .host("host", set_up_host);
}

}  // namespace
}  // namespace scan

GPUHARNESS_PLUGIN(plugin, "scan") {
  using scan::Kind;
  scan::add(plugin, "exclusive_sum", Kind::exclusive, "y[i] = init + x[0] + ... + x[i - 1]");
  scan::add(plugin, "inclusive_sum", Kind::inclusive, "y[i] = init + x[0] + ... + x[i]");
  scan::add(plugin, "reduce", Kind::reduce, "y[0] = init + x[0] + ... + x[n - 1]");
}
