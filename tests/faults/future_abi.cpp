// A plugin that claims an ABI version which no release has.
#include "gpuharness/abi.h"

extern "C" gh_status gpuharness_plugin(const gh_plugin** plugin, gh_error* /*error*/) {
  static constexpr gh_plugin future{sizeof future, 999, "future", "", "", nullptr, 0, nullptr, 0};
  *plugin = &future;
  return GH_OK;
}
