gpuharness_plugin(kinds kinds.cpp FOLDER ${GPUHARNESS_TEST_DIR})
gpuharness_tests(outputs error_locator_test.cpp kinds_test.cpp matching_test.cpp narrow_types_test.cpp)
add_dependencies(outputs_tests kinds)
