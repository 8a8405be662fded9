# It sees the frozen header beside it, and not the SDK.
add_library(abi_v1 MODULE abi_v1/plugin.c)
gpuharness_place(abi_v1 ${GPUHARNESS_TEST_DIR})

gpuharness_plugin(sdk_trials trials.cpp FOLDER ${GPUHARNESS_TEST_DIR})
gpuharness_plugin(early_build builds.cpp FOLDER ${GPUHARNESS_TEST_DIR})
gpuharness_plugin(late_build builds.cpp FOLDER ${GPUHARNESS_TEST_DIR})
target_compile_definitions(late_build_objects PRIVATE LATE_BUILD)

gpuharness_tests(sdk
  abi_test.cpp aliases_test.cpp distribution_test.cpp elements_test.cpp examples_test.cpp
  extension_test.cpp installation_test.cpp philox_test.cpp
  NEEDS gpu)
add_dependencies(sdk_tests
  abi_v1 sdk_trials early_build late_build axpy_plugin matmul_plugin plain_c_plugin rival_scan_plugin
  attention_plugin layer_norm_plugin softmax_plugin)
