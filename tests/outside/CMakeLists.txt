# These run compilers, and so gain nothing from the sanitizers.
if(NOT GPUHARNESS_SANITIZE)
  gpuharness_tests(outside frameworks_test.cpp mistakes_test.cpp new_test.cpp)
endif()
