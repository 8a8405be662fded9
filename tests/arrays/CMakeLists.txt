gpuharness_plugin(shapes shapes.cpp FOLDER ${GPUHARNESS_TEST_DIR})
gpuharness_tests(arrays conversion_test.cpp formats_test.cpp inference_test.cpp run_test.cpp
  LIBRARIES ZLIB::ZLIB)
add_dependencies(arrays_tests shapes)
