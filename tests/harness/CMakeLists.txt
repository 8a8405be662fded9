file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp)
if(NOT VALIJSON_INCLUDE_DIR)
  message(NOTICE "gpuharness: leaving out the tests of the schemas, because Valijson was not found")
  list(FILTER parts EXCLUDE REGEX "schemas_test")
endif()
if(NOT GPUHARNESS_HAS_CUDA)
  list(FILTER parts EXCLUDE REGEX "/cuda_")
endif()
set(whole ${parts})

# The parts, called directly.
list(FILTER parts EXCLUDE REGEX "^(cli|loader|run|worker)/")
gpuharness_tests(harness ${parts} LIBRARIES Eigen3::Eigen pugixml::pugixml ${YAML_CPP_LIBRARIES} NEEDS gpu)

# The whole program, mostly as users run it.
list(REMOVE_ITEM whole ${parts})
gpuharness_tests(program ${whole} NEEDS gpu mpi)
gpuharness_plugin(ramps run/ramps.cpp FOLDER ${GPUHARNESS_TEST_DIR})
target_compile_options(ramps_objects PRIVATE -O2) # its reference covers millions of elements
gpuharness_plugin(waits cli/waits.cpp FOLDER ${GPUHARNESS_TEST_DIR})
gpuharness_plugin(unreferenced cli/unreferenced.cpp FOLDER ${GPUHARNESS_TEST_DIR})
add_dependencies(program_tests ramps unreferenced waits)
if(GPUHARNESS_HAS_CUDA)
  gpuharness_plugin(launch_shapes cli/launch_shapes.cu FOLDER ${GPUHARNESS_TEST_DIR})
  add_dependencies(program_tests launch_shapes)
  target_link_libraries(harness_tests PRIVATE CUDA::toolkit)
endif()

# A run that the first release stored, which every later one must open whole.
configure_file(report/results_v1.json ${PROJECT_BINARY_DIR}/${GPUHARNESS_TEST_DIR}/results_v1.json
               COPYONLY)
install(FILES report/results_v1.json DESTINATION ${GPUHARNESS_TEST_DIR})
