cmake_minimum_required(VERSION 3.22)
project(in_your_tests LANGUAGES CXX)

find_package(gpuharness REQUIRED)
gpuharness_add_plugin(axpy ../axpy/axpy.cu)

# The programs find the config and the plugin through these two macros.
function(add_program name framework)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE gpuharness::engine ${framework})
  target_compile_definitions(${name} PRIVATE CONFIG="${CMAKE_CURRENT_SOURCE_DIR}/cases.yaml"
                                             PLUGIN="$<TARGET_FILE:axpy_plugin>")
  add_dependencies(${name} axpy_plugin)
endfunction()

# Each program is built if its framework is installed.
find_package(benchmark QUIET)
if(benchmark_FOUND)
  add_program(with_google_benchmark benchmark::benchmark)
endif()

find_package(Boost CONFIG QUIET COMPONENTS unit_test_framework)
if(Boost_FOUND)
  add_program(with_boost_test Boost::unit_test_framework)
endif()

find_package(GTest QUIET)
if(GTest_FOUND)
  add_program(with_googletest GTest::gtest_main)
endif()
