gpuharness_plugin(scan
  expectations.cpp host.cpp inputs.cpp operation.cpp original.cu plugin.cpp tuned.cu vendor.cu)
