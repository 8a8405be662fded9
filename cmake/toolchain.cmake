# Languages, warnings and GPU targets. Sets GPUHARNESS_HAS_CUDA.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Parsing library headers is most of what the compiler and the linter do, so a target's C++ files are
# compiled together. Names in unnamed namespaces must therefore differ within a target.
set(CMAKE_UNITY_BUILD ON CACHE BOOL "Compile each target's C++ files together")
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

set(GPUHARNESS_HAS_CUDA OFF)
if(GPUHARNESS_CUDA)
  find_program(CMAKE_CUDA_COMPILER NAMES $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
  if(CMAKE_CUDA_COMPILER)
    execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
    string(REGEX MATCH "release ([0-9]+\\.[0-9]+)" nvcc_banner "${nvcc_banner}")
    if(CMAKE_MATCH_1 VERSION_GREATER_EQUAL 12.4)
      set(GPUHARNESS_HAS_CUDA ON)
    endif()
  endif()
endif()

if(GPUHARNESS_HAS_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                    OUTPUT_VARIABLE capabilities RESULT_VARIABLE failed ERROR_QUIET)
    string(REGEX MATCHALL "[0-9]+\\.[0-9]" architectures "${capabilities}")
    list(TRANSFORM architectures REPLACE "([0-9]+)\\.([0-9])" "\\1\\2-real")
    list(REMOVE_DUPLICATES architectures)
    if(failed OR NOT architectures)
      set(architectures 90-real 80-virtual)
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "The GPUs to build for")
  endif()
  # With a static runtime, an installed copy needs only the driver, and starts without one.
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  # CMake before 3.25.2 does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  find_package(CUDAToolkit REQUIRED)
  message(STATUS "gpuharness: CUDA ${CMAKE_CUDA_COMPILER_VERSION} for ${CMAKE_CUDA_ARCHITECTURES}")
elseif(GPUHARNESS_CUDA)
  message(NOTICE "gpuharness: found no nvcc of CUDA 12.4 or later; building the host backend alone")
else()
  message(STATUS "gpuharness: GPUHARNESS_CUDA is off; building the host backend alone")
endif()

# Nothing here may turn on fast math or flush-to-zero: the allowances assume IEEE arithmetic.
set(GPUHARNESS_CUDA_OPTIONS -lineinfo --expt-relaxed-constexpr -Xfatbin=-compress-all)
set(cuda_warnings -Xcompiler=-Wall,-Wextra)
set(host_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  list(APPEND host_warnings -Wno-restrict)  # this version raises it falsely inside std::string
endif()
if(GPUHARNESS_WERROR)
  list(APPEND cuda_warnings -Werror=all-warnings -Xcompiler=-Werror)
  list(APPEND host_warnings -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${host_warnings}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${GPUHARNESS_CUDA_OPTIONS};${cuda_warnings}>")

if(GPUHARNESS_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(GPUHARNESS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include_directories(${PROJECT_SOURCE_DIR})
