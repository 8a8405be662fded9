// A plugin that adds a second version of CUB to the scan operations, as the variant `other_cub`.
// It is a library of its own, so that no symbol of one version can stand in for the other's.
#include "gpuharness/plugin.hpp"
#include "plugins/scan/cub_launcher.cuh"

namespace scan {
namespace {

template <Kind kind>
gh::Launcher set_up(gh::Setup& setup) {
  const auto input = setup.input("input");
  const auto launcher = [&]<class T>(T init) {
    return cub_launcher(
        ScanArgs<T>{static_cast<const T*>(setup[input]),
                    static_cast<T*>(setup[setup.output("output")]), input.count, init, kind},
        setup);
  };
  if (input.type == GH_F32) return launcher(static_cast<float>(setup.real("init")));
  if (input.type == GH_F64) return launcher(setup.real("init"));
  if (input.type == GH_I32) return launcher(static_cast<std::uint32_t>(setup.integer("init")));
  return launcher(static_cast<std::uint64_t>(setup.integer("init")));
}

}  // namespace
}  // namespace scan

GPUHARNESS_PLUGIN(plugin, "other_cub") {
  using scan::Kind, scan::set_up;
  plugin.extend("scan/exclusive_sum").cuda("other_cub", set_up<Kind::exclusive>, {.vendor = true});
  plugin.extend("scan/inclusive_sum").cuda("other_cub", set_up<Kind::inclusive>, {.vendor = true});
  plugin.extend("scan/reduce").cuda("other_cub", set_up<Kind::reduce>, {.vendor = true});
}
