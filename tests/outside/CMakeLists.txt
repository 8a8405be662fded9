# These run compilers, and so gain nothing from the sanitizers.
if(NOT GPUHARNESS_SANITIZE)
  gpuharness_tests(outside mistakes_test.cpp new_test.cpp)
endif()
