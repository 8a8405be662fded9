// The version and commit of this program. The build generates the definition.
#pragma once

namespace gpuharness {

struct BuildInfo {
  const char* version;
  const char* commit;
  bool dirty;
  const char* cuda = "";         // the toolkit's version, or empty in a build without CUDA
  const char* code_digest = "";  // of libgpuharness.so without this struct
};

extern const BuildInfo build_info;

}  // namespace gpuharness
