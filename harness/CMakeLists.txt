add_library(gpuharness_sdk INTERFACE)
target_include_directories(gpuharness_sdk INTERFACE sdk)
add_library(gpuharness::sdk ALIAS gpuharness_sdk)

if(GPUHARNESS_HAS_CUDA)
  set(cuda_version ${CMAKE_CUDA_COMPILER_VERSION})
endif()
add_custom_target(version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DCUDA=${cuda_version}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.cpp -P ${PROJECT_SOURCE_DIR}/cmake/version.cmake
  BYPRODUCTS version.cpp
  COMMENT "Noting the commit"
  VERBATIM)

# Each folder is compiled as one unit.
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH folder)
  set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
endforeach()
list(FILTER sources EXCLUDE REGEX "^cli/|^backend/(cuda_|nvml)")

add_library(harness STATIC ${sources})
set_target_properties(harness PROPERTIES UNITY_BUILD_MODE GROUP)
target_include_directories(harness SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR} ${ZIP_INCLUDE_DIR})
target_link_libraries(harness
  PUBLIC gpuharness_sdk fmt::fmt nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX
  PRIVATE benchmark::benchmark Boost::headers pugixml::pugixml
          ${YAML_CPP_LIBRARIES} ${MD_LIBRARY} ${ZIP_LIBRARY} ${CMAKE_DL_LIBS})
target_compile_definitions(harness PRIVATE GPUHARNESS_PLUGIN_DIR="${GPUHARNESS_PLUGIN_DIR}")
# The peak is that of fused, vectorised arithmetic, whatever the build type.
set_source_files_properties(backend/host_limits.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=fast;-fno-sanitize=all")

include(report/assets.cmake)

if(GPUHARNESS_HAS_CUDA)
  target_sources(harness PRIVATE
    backend/cuda_backend.cpp backend/cuda_fences.cpp backend/cuda_kernels.cu
    backend/cuda_timeline.cpp backend/nvml.cpp)
  target_link_libraries(harness PRIVATE CUDA::cudart_static)
  target_compile_definitions(harness PRIVATE GPUHARNESS_NVTX)
else()
  target_sources(harness PRIVATE backend/cuda_absent.cpp)
endif()

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(gpuharness ${commands} ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
set_target_properties(gpuharness PROPERTIES UNITY_BUILD_MODE GROUP)
target_link_libraries(gpuharness PRIVATE harness Boost::headers CLI11::CLI11)
add_executable(gpuharness::gpuharness ALIAS gpuharness)
add_dependencies(gpuharness version)
add_dependencies(product gpuharness)
gpuharness_place(gpuharness bin)

# Parsing a command line needs no speed, and optimising CLI11 takes most of a minute.
target_compile_options(gpuharness PRIVATE -O0)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/version.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON)

# Of the copies of an inline function the linker keeps the first. The harness goes before the
# unoptimised command line, whose std::string and JSON would slow the writers several times.
target_link_options(gpuharness PRIVATE
  LINKER:--whole-archive $<TARGET_FILE:harness> LINKER:--no-whole-archive)
