cmake_minimum_required(VERSION 3.22)
project(gpuharness VERSION 0.1.0 LANGUAGES C CXX)

option(GPUHARNESS_CUDA "Build the cuda backend and variants where nvcc is found" ON)
option(GPUHARNESS_TESTS "Build the tests" ON)
option(GPUHARNESS_WERROR "Treat warnings as errors" OFF)
option(GPUHARNESS_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GPUHARNESS_FUZZ "Build the libFuzzer program, which needs Clang" OFF)

# The build tree has the layout of an installed copy, so that both find their plugins the same way.
set(GPUHARNESS_LIBRARY_DIR lib/gpuharness)
set(GPUHARNESS_PLUGIN_DIR ${GPUHARNESS_LIBRARY_DIR}/plugins)
set(GPUHARNESS_TEST_DIR libexec/gpuharness)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/plugin.cmake)

# What `gpuharness run` needs: the program and the built-in plugins.
add_custom_target(product ALL)

add_subdirectory(harness)
add_subdirectory(references)
add_subdirectory(plugins)
if(GPUHARNESS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/install.cmake)
