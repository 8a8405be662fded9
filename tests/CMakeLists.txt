find_package(Boost REQUIRED CONFIG COMPONENTS unit_test_framework)
if(NOT Eigen3_FOUND OR NOT ZLIB_FOUND)
  message(NOTICE "gpuharness: leaving out the tests, which need Eigen and zlib")
  return()
endif()

# `./gpuharness` builds no tests, so they are installed only if they have been built. The stamp is
# made after every target that gpuharness_place puts among the tests.
set(stamp ${CMAKE_CURRENT_BINARY_DIR}/built.stamp)
add_custom_command(OUTPUT ${stamp} COMMAND ${CMAKE_COMMAND} -E touch ${stamp} COMMENT "")
add_custom_target(tests_built ALL DEPENDS ${stamp})
install(CODE "if(NOT EXISTS \"${stamp}\")
                message(STATUS \"Leaving out the tests, which have not been built\")
                return()
              endif()")

# Tests find the configs beside the program, in the build tree as in an installed copy.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gpuharness)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/configs ${PROJECT_BINARY_DIR}/share/gpuharness/configs SYMBOLIC)

# Tests compile several times faster without optimisation. What they test keeps it.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O0;-UNDEBUG>")

add_library(test_support STATIC support/folder.cpp support/main.cpp support/program.cpp)
target_link_libraries(test_support PUBLIC harness Boost::unit_test_framework)
if(NOT GPUHARNESS_HAS_CUDA)
  target_compile_definitions(test_support PRIVATE GPUHARNESS_HOST_ALONE)
endif()

# gpuharness_tests(NAME SOURCES... [LIBRARIES ...] [NEEDS gpu data]): the program NAME_tests.
# CTest runs its unlabelled cases as NAME, and those with a label in NEEDS as NAME_gpu or NAME_data.
function(gpuharness_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;NEEDS")
  set(sources ${arg_UNPARSED_ARGUMENTS})
  if(NOT GPUHARNESS_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support ${arg_LIBRARIES})
  gpuharness_place(${name}_tests ${GPUHARNESS_TEST_DIR})

  add_test(NAME ${name} COMMAND ${name}_tests)
  set(installed "add_test(${name} ./${name}_tests)\n")
  foreach(need ${arg_NEEDS})
    set(properties PROPERTIES LABELS ${need} SKIP_RETURN_CODE 77 RESOURCE_LOCK ${need})
    add_test(NAME ${name}_${need} COMMAND ${name}_tests --run_test=@${need})
    set_tests_properties(${name}_${need} ${properties})
    list(JOIN properties " " properties)
    string(APPEND installed "add_test(${name}_${need} ./${name}_tests --run_test=@${need})\n"
                            "set_tests_properties(${name}_${need} ${properties})\n")
  endforeach()
  set_property(GLOBAL APPEND_STRING PROPERTY installed_tests "${installed}")
endfunction()

gpuharness_add_folders()
gpuharness_bundle_libraries()

# An installed copy runs its tests with `ctest --test-dir`.
get_property(installed_tests GLOBAL PROPERTY installed_tests)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/installed_tests.cmake "${installed_tests}")
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/installed_tests.cmake
        DESTINATION ${GPUHARNESS_TEST_DIR} RENAME CTestTestfile.cmake)
