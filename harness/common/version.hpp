// What this program was built from. The build writes the definition.
#pragma once

namespace gpuharness {

struct BuildInfo {
  const char* version;
  const char* commit;
  bool dirty;
};

extern const BuildInfo build_info;

}  // namespace gpuharness
