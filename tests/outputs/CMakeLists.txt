gpuharness_plugin(kinds kinds.cpp FOLDER ${GPUHARNESS_TEST_DIR})
gpuharness_tests(outputs error_locator_test.cpp kinds_test.cpp matching_test.cpp narrow_types_test.cpp
                 NEEDS gpu)
add_dependencies(outputs_tests kinds)
if(GPUHARNESS_HAS_CUDA)
  gpuharness_plugin(gpu_kinds gpu_kinds.cu FOLDER ${GPUHARNESS_TEST_DIR})
  add_dependencies(outputs_tests gpu_kinds)
endif()
