# Building a plugin in any project. This file is installed, and gpuharness's own build uses it too.
cmake_policy(VERSION 3.22...3.25)

# Sets GPUHARNESS_HAS_CUDA, and the architectures if the user has named none.
function(gpuharness_find_cuda)
  set(GPUHARNESS_HAS_CUDA OFF PARENT_SCOPE)
  if(DEFINED GPUHARNESS_CUDA AND NOT GPUHARNESS_CUDA)
    message(STATUS "gpuharness: GPUHARNESS_CUDA is off; building for the host alone")
    return()
  endif()
  find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
  set(banner "")
  if(CMAKE_CUDA_COMPILER)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE banner)
  endif()
  if(NOT banner MATCHES "release ([0-9]+\\.[0-9]+)" OR CMAKE_MATCH_1 VERSION_LESS 12.4)
    message(NOTICE "gpuharness: found no nvcc of CUDA 12.4 or later; building for the host alone")
    return()
  endif()
  set(GPUHARNESS_HAS_CUDA ON PARENT_SCOPE)

  # A plain number means machine code for that GPU, and PTX that the driver compiles for newer ones.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities RESULT_VARIABLE failed ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" architectures "${capabilities}")
    list(TRANSFORM architectures REPLACE "([0-9]+)\\.([0-9])" "\\1\\2")
    list(REMOVE_DUPLICATES architectures)
    if(failed OR NOT architectures)
      set(architectures 90 80-virtual)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "The GPUs to build for")
  endif()
endfunction()

# This and gpuharness_add_plugin are macros, since a function cannot enable a language.
macro(gpuharness_enable_cuda)
  if(NOT DEFINED GPUHARNESS_HAS_CUDA)
    gpuharness_find_cuda()
    if(GPUHARNESS_HAS_CUDA)
      enable_language(CUDA)
      # CMake before 3.25.2 does not know nvcc's flag for C++20.
      set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
      set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
      find_package(CUDAToolkit REQUIRED)
      message(STATUS "gpuharness: CUDA ${CMAKE_CUDA_COMPILER_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
    endif()
  endif()
endmacro()

# The option that every plugin's host code needs. Without it, GCC 12 drops the rounding where it
# vectorises neighbouring conversions from double to float and back.
function(gpuharness_rounding_option variable)
  set(${variable} -fno-tree-slp-vectorize PARENT_SCOPE)
endfunction()

# Tells a plugin its compilers and flags, which go into results.json.
function(gpuharness_note_compilers target cxx_options cuda_options)
  string(TOUPPER "${CMAKE_BUILD_TYPE}" config)
  set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  set(flags "c++: -std=c++20 ${cxx_options} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${config}}")
  if(GPUHARNESS_HAS_CUDA)
    list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
    string(APPEND compiler ", nvcc ${CMAKE_CUDA_COMPILER_VERSION}")
    string(APPEND flags ", nvcc: -std=c++20 ${cuda_options} ${CMAKE_CUDA_FLAGS}"
                        " ${CMAKE_CUDA_FLAGS_${config}}, architectures: ${architectures}")
  endif()
  string(REGEX REPLACE " +" " " flags "${flags}")
  string(REGEX REPLACE "[\"\\;]" "" flags "${flags}")
  target_compile_definitions(${target} PRIVATE
    "GPUHARNESS_COMPILER=\"${compiler}\"" "GPUHARNESS_COMPILER_FLAGS=\"${flags}\"")
endfunction()

# gpuharness_add_plugin(NAME SOURCES... [LIBRARIES ...] [CUDA_LIBRARIES ...]): the target
# NAME_plugin, which makes libNAME.so. Without nvcc, .cu files are compiled as C++, and
# CUDA_LIBRARIES are left out.
macro(gpuharness_add_plugin name)
  if("${ARGN};" MATCHES "\\.(cu|cpp|cc|cxx);")
    enable_language(CXX)
    find_package(OpenMP QUIET COMPONENTS CXX)
  endif()
  if("${ARGN};" MATCHES "\\.c;")
    enable_language(C)
  endif()
  if("${ARGN};" MATCHES "\\.cu;|;CUDA_LIBRARIES;")
    gpuharness_enable_cuda()
  endif()
  gpuharness_add_plugin_target(${name} ${ARGN})
endmacro()

function(gpuharness_add_plugin_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "LIBRARIES;CUDA_LIBRARIES")
  set(target ${name}_plugin)
  set(sources ${arg_UNPARSED_ARGUMENTS})
  add_library(${target} MODULE ${sources})
  # Hidden symbols keep two builds of a plugin apart in one process.
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${name} CXX_STANDARD 20 CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Static
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  target_link_libraries(${target} PRIVATE gpuharness::sdk ${arg_LIBRARIES})
  target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)

  set(options "")
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(options -O3)
    target_compile_options(${target} PRIVATE ${options})
  endif()
  gpuharness_rounding_option(rounding)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:C,CXX>:${rounding}>)
  set(cuda_options -lineinfo --expt-relaxed-constexpr -Xcompiler=${rounding})
  if(OpenMP_CXX_FOUND)
    target_link_libraries(${target} PRIVATE OpenMP::OpenMP_CXX)
    list(APPEND cuda_options -Xcompiler=-fopenmp)
  endif()
  if(GPUHARNESS_HAS_CUDA)
    target_compile_definitions(${target} PRIVATE GPUHARNESS_CUDA=1)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
    target_link_libraries(${target} PRIVATE CUDA::cudart_static ${arg_CUDA_LIBRARIES})
  else()
    list(FILTER sources INCLUDE REGEX "\\.cu$")
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX)
  endif()
  list(JOIN cuda_options " " cuda_options)
  gpuharness_note_compilers(${target} "${options} ${rounding} ${OpenMP_CXX_FLAGS}"
                            "${options} ${cuda_options}")
endfunction()
