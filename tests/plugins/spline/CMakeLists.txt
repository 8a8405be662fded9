gpuharness_plugin(spline_faults faults.cpp LIBRARIES spline_model FOLDER ${GPUHARNESS_TEST_DIR})
gpuharness_plugin(spline_rival rival.cpp FOLDER ${GPUHARNESS_TEST_DIR})
gpuharness_tests(spline
  files_test.cpp inputs_test.cpp move_bins_test.cpp plugin_test.cpp range_test_test.cpp
  reference_test.cpp
  LIBRARIES spline_model NEEDS gpu data)
add_dependencies(spline_tests spline spline_faults spline_rival)
