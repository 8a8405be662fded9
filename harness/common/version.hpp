// What this program was built from. The build writes the definition.
#pragma once

namespace gpuharness {

struct BuildInfo {
  const char* version;
  const char* commit;
  bool dirty;
  const char* cuda = "";  // the toolkit's version; empty for the host backend alone
};

extern const BuildInfo build_info;

}  // namespace gpuharness
