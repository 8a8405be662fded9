gpuharness_tests(scan plugin_test.cpp NEEDS gpu)
