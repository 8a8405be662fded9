gpuharness_plugin(scan
  check/expectations.cpp
  operation/inputs.cpp operation/operations.cpp
  host.cpp original/original.cu plugin.cpp tuned/tuned.cu vendor.cu)

set(GPUHARNESS_OTHER_CUB "" CACHE PATH "The headers of a second CUB to race: the folder above cub/")
if(GPUHARNESS_OTHER_CUB AND GPUHARNESS_HAS_CUDA)
  if(NOT EXISTS ${GPUHARNESS_OTHER_CUB}/cub/version.cuh)
    message(FATAL_ERROR "GPUHARNESS_OTHER_CUB: ${GPUHARNESS_OTHER_CUB} has no cub/version.cuh. "
                        "Name the folder that holds cub/, cuda/ and thrust/.")
  endif()
  gpuharness_plugin(other_cub other_cub.cu)
  target_include_directories(other_cub_objects BEFORE PRIVATE ${GPUHARNESS_OTHER_CUB})
else()
  # The program loads every library in the plugin folder.
  file(REMOVE ${PROJECT_BINARY_DIR}/${GPUHARNESS_PLUGIN_DIR}/libother_cub.so)
endif()
