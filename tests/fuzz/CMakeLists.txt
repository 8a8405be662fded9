# These call the file readers of four plugins.
foreach(name cert hmc lattice spline)
  if(NOT name IN_LIST GPUHARNESS_BUILT_PLUGINS)
    return()
  endif()
endforeach()

# Every build compiles the entry point, so that it stays in step. Only the fuzz preset can link it.
add_library(fuzz_entry OBJECT parsers.cpp)
target_link_libraries(fuzz_entry PUBLIC harness Eigen3::Eigen)

if(GPUHARNESS_FUZZ)
  add_executable(fuzz_parsers $<TARGET_OBJECTS:fuzz_entry>)
  target_link_libraries(fuzz_parsers PRIVATE harness cert_operation hmc_host lattice_objects spline_model)
  target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
endif()

gpuharness_tests(properties properties_test.cpp ../plugins/lattice/gauge_files.cpp
  LIBRARIES cert_operation hmc_host lattice_objects spline_model)
