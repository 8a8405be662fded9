# docs/architecture.md describes the layers.

add_library(gpuharness_sdk INTERFACE)
target_include_directories(gpuharness_sdk INTERFACE sdk)
add_library(gpuharness::sdk ALIAS gpuharness_sdk)

# Layers do not see the source tree, so that an include against the flow fails the build.
set_property(DIRECTORY PROPERTY INCLUDE_DIRECTORIES "")

# Gives a target the headers of the folder NAME, as harness/NAME/, through a link in the build tree.
function(gpuharness_show_folder target name)
  set(view ${CMAKE_CURRENT_BINARY_DIR}/headers/${name})
  file(MAKE_DIRECTORY ${view}/harness)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${view}/harness/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${view})
endfunction()

# libgpuharness.so holds every layer.
add_library(harness SHARED ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
set_target_properties(harness PROPERTIES OUTPUT_NAME gpuharness UNITY_BUILD OFF)
target_link_libraries(harness PUBLIC gpuharness_sdk fmt::fmt nlohmann_json::nlohmann_json
                                     OpenMP::OpenMP_CXX)
# It keeps its CUDA runtime to itself, and calls its own optimised copies of inline functions.
target_link_options(harness PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic-functions)
gpuharness_place(harness ${GPUHARNESS_LIBRARY_DIR})

# gpuharness_layer(NAME [USES layers...] [LIBRARIES ...] [EXCEPT regex]): the target harness_NAME,
# from the folder NAME. It sees its own headers, those of the layers that it uses, and theirs.
function(gpuharness_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" EXCEPT "USES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${name}/*.cpp)
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX ${arg_EXCEPT})
  endif()
  add_library(harness_${name} OBJECT ${sources})
  set_target_properties(harness_${name} PROPERTIES
    UNITY_BUILD_BATCH_SIZE 0 VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(harness_${name} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
  gpuharness_show_folder(harness_${name} ${name})
  list(TRANSFORM arg_USES PREPEND harness_)
  target_link_libraries(harness_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
  target_link_libraries(harness PRIVATE harness_${name})
  set(layer_objects ${layer_objects} $<TARGET_OBJECTS:harness_${name}> PARENT_SCOPE)
  target_include_directories(harness INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/headers/${name})
endfunction()

gpuharness_layer(common   LIBRARIES Boost::headers ${MD_LIBRARY} ${ZIP_LIBRARY} ${CMAKE_DL_LIBS})
gpuharness_layer(stats    USES common LIBRARIES Boost::headers)
gpuharness_layer(results  USES common)
gpuharness_layer(backend  USES stats EXCEPT "/(cuda_|nvml)")
gpuharness_layer(loader   USES common)
gpuharness_layer(validate USES backend loader results)
gpuharness_layer(measure  USES backend results)
gpuharness_layer(config   USES measure validate LIBRARIES Boost::headers ${YAML_CPP_LIBRARIES})
gpuharness_layer(engine   USES measure validate)
gpuharness_layer(worker   USES engine)
gpuharness_layer(report   USES results stats
                          LIBRARIES benchmark::benchmark Boost::headers pugixml::pugixml)
gpuharness_layer(compare  USES results stats)
gpuharness_layer(history  USES compare report)
gpuharness_layer(cluster  USES compare)
gpuharness_layer(profile  USES report LIBRARIES Boost::headers)
gpuharness_layer(run      USES cluster config profile worker LIBRARIES ${MD_LIBRARY})
gpuharness_layer(tune     USES run LIBRARIES ${YAML_CPP_LIBRARIES})
gpuharness_layer(api      USES run)

target_link_libraries(harness_common PUBLIC gpuharness_sdk fmt::fmt nlohmann_json::nlohmann_json
                                            OpenMP::OpenMP_CXX)
target_include_directories(harness_common SYSTEM PRIVATE ${ZIP_INCLUDE_DIR})
# These let the comparison's loops be vectorised, and change no result.
target_compile_options(harness_validate PRIVATE -fno-math-errno -fno-trapping-math)
# The peak is that of fused, vectorised arithmetic, whatever the build type.
set_source_files_properties(backend/host_limits.cpp PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=fast;-fno-sanitize=all")

include(report/assets.cmake)

if(GPUHARNESS_HAS_CUDA)
  set(cuda_version ${CMAKE_CUDA_COMPILER_VERSION})
  file(GLOB cuda_sources CONFIGURE_DEPENDS backend/cuda_*.cpp backend/*.cu backend/nvml.cpp)
  list(FILTER cuda_sources EXCLUDE REGEX "cuda_absent.cpp$")
  target_sources(harness_backend PRIVATE ${cuda_sources})
  target_link_libraries(harness_backend PRIVATE CUDA::cudart_static)
  target_compile_definitions(harness_backend PRIVATE GPUHARNESS_CUDA=1)
  # CUPTI is opened at run time. Some toolkits keep its headers in a folder of their own.
  cmake_path(GET CUDAToolkit_BIN_DIR PARENT_PATH toolkit)
  target_include_directories(harness_backend SYSTEM PRIVATE ${toolkit}/extras/CUPTI/include)
  target_compile_definitions(harness_backend PRIVATE GPUHARNESS_TOOLKIT="${toolkit}")
  target_link_libraries(harness_measure PRIVATE CUDA::toolkit)
  target_compile_definitions(harness_measure PRIVATE GPUHARNESS_NVTX)
else()
  target_sources(harness_backend PRIVATE backend/cuda_absent.cpp)
endif()

add_custom_target(version
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DVERSION=${PROJECT_VERSION} -DCUDA=${cuda_version}
          "-DOBJECTS=${layer_objects}" -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.cpp
          -P ${PROJECT_SOURCE_DIR}/cmake/version.cmake
  DEPENDS ${layer_objects}
  BYPRODUCTS version.cpp
  COMMENT "Noting the commit"
  VERBATIM)
add_dependencies(harness version)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_executable(gpuharness ${commands})
set_target_properties(gpuharness PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
gpuharness_show_folder(gpuharness cli)
target_link_libraries(gpuharness PRIVATE harness Boost::headers CLI11::CLI11)
# Parsing a command line needs no speed, and optimising CLI11 takes most of a minute.
target_compile_options(gpuharness PRIVATE -O0)
add_executable(gpuharness::gpuharness ALIAS gpuharness)
add_dependencies(product gpuharness)

# What a user's test or benchmark links: see sdk/gpuharness/engine.hpp. The program is its worker.
add_library(gpuharness_engine INTERFACE)
target_link_libraries(gpuharness_engine INTERFACE gpuharness_sdk $<LINK_ONLY:harness>)
target_compile_features(gpuharness_engine INTERFACE cxx_std_20)
add_dependencies(gpuharness_engine gpuharness)
add_library(gpuharness::engine ALIAS gpuharness_engine)

gpuharness_place(gpuharness bin)
