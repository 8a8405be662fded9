cmake_minimum_required(VERSION 3.22)
project(gpuharness VERSION 0.1.0 LANGUAGES C CXX)

option(GPUHARNESS_CUDA "Build the cuda backend and variants where nvcc is found" ON)
option(GPUHARNESS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GPUHARNESS_WERROR "Treat warnings as errors" OFF)
option(GPUHARNESS_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(GPUHARNESS_FUZZ "Build the libFuzzer program, which needs Clang" OFF)
if(PROJECT_IS_TOP_LEVEL OR GPUHARNESS_TESTS)
  set(default_plugins all)
endif()
set(GPUHARNESS_PLUGINS "${default_plugins}" CACHE STRING
    "The built-in plugins to build: all, nothing, or a list such as scan;timer")

# The build tree has the layout of an installed copy, so that both find their plugins the same way.
set(GPUHARNESS_LIBRARY_DIR lib/gpuharness)
set(GPUHARNESS_PLUGIN_DIR ${GPUHARNESS_LIBRARY_DIR}/plugins)
set(GPUHARNESS_TEST_DIR libexec/gpuharness)

# Packages hold this component. The other is `tests`.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME product)

# A change inside libgpuharness.so, such as a new commit, does not relink what uses it.
set(CMAKE_LINK_DEPENDS_NO_SHARED ON)

include(cmake/gpuharnessPlugin.cmake)
include(cmake/toolchain.cmake)
include(cmake/plugin_choice.cmake)
include(cmake/dependencies.cmake)
include(cmake/plugin.cmake)

# What `gpuharness run` needs: the program and the built-in plugins.
add_custom_target(product ALL)

add_subdirectory(harness)
add_subdirectory(references)
add_subdirectory(plugins)
add_subdirectory(python)
include(cmake/install.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/packages.cmake)
endif()

if(GPUHARNESS_TESTS)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tests)
  enable_testing()
  add_subdirectory(tests)
endif()
