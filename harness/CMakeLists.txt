add_library(gpuharness_sdk INTERFACE)
target_include_directories(gpuharness_sdk INTERFACE sdk)

add_custom_target(version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.cpp -P ${PROJECT_SOURCE_DIR}/cmake/version.cmake
  BYPRODUCTS version.cpp
  COMMENT "Noting the commit"
  VERBATIM)

add_library(harness STATIC
  backend/host_backend.cpp
  backend/host_limits.cpp
  common/files.cpp
  common/host_memory.cpp
  common/npy.cpp
  common/text.cpp
  common/value.cpp
  config/combinations.cpp
  config/config.cpp
  config/plan.cpp
  config/yaml_limits.cpp
  config/yaml_node.cpp
  loader/catalog.cpp
  loader/crash_blame.cpp
  loader/declarations.cpp
  loader/problem.cpp
  measure/batch.cpp
  measure/nvtx.cpp
  measure/statistics.cpp
  measure/stopping_rule.cpp
  measure/timer.cpp
  report/audit_report.cpp
  report/benchmark_json.cpp
  report/case_table.cpp
  report/console.cpp
  report/device_text.cpp
  report/results_json.cpp
  report/table.cpp
  report/writers.cpp
  run/audit.cpp
  run/bench.cpp
  run/case_run.cpp
  run/channel.cpp
  run/child_process.cpp
  run/dump.cpp
  run/interrupt.cpp
  run/output_checker.cpp
  run/prepared_problem.cpp
  run/random_source.cpp
  run/ready_variant.cpp
  run/requirements.cpp
  run/selection.cpp
  run/supervisor.cpp
  run/worker_executor.cpp
  run/worker_service.cpp
  validate/comparison.cpp
  validate/guarded_buffer.cpp
  validate/spoiling.cpp
  validate/workspace.cpp)
target_include_directories(harness SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
target_link_libraries(harness
  PUBLIC gpuharness_sdk fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX
  PRIVATE benchmark::benchmark Boost::headers ${YAML_CPP_LIBRARIES} ${MD_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(harness PRIVATE GPUHARNESS_PLUGIN_DIR="${GPUHARNESS_PLUGIN_DIR}")
# The peak is that of fused, vectorised arithmetic, whatever the build type.
set_source_files_properties(backend/host_limits.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=fast;-fno-sanitize=all")

if(GPUHARNESS_HAS_CUDA)
  target_sources(harness PRIVATE
    backend/cuda_backend.cpp backend/cuda_kernels.cu backend/cuda_timeline.cpp backend/nvml.cpp)
  target_link_libraries(harness PRIVATE CUDA::cudart_static)
  target_compile_definitions(harness PRIVATE GPUHARNESS_NVTX)
else()
  target_sources(harness PRIVATE backend/cuda_absent.cpp)
endif()

add_executable(gpuharness cli/audit.cpp cli/devices.cpp cli/list.cpp cli/main.cpp cli/run.cpp
                          cli/terminal.cpp ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
target_link_libraries(gpuharness PRIVATE harness CLI11::CLI11)
add_dependencies(gpuharness version)
add_dependencies(product gpuharness)
gpuharness_place(gpuharness bin)

# Parsing a command line needs no speed, and optimising CLI11 takes most of a minute.
target_compile_options(gpuharness PRIVATE -O0)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/version.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)
