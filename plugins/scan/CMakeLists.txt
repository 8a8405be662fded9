gpuharness_plugin(scan
  check/expectations.cpp
  operation/inputs.cpp operation/operations.cpp
  host.cpp original/original.cu plugin.cpp tuned/tuned.cu vendor.cu)
