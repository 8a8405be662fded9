# A sanitizer keeps freed memory resident.
if(NOT GPUHARNESS_SANITIZE)
  gpuharness_tests(memory stated_need_test.cpp)
endif()
