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
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CCACHE})
endif()

gpuharness_enable_cuda()
# With a static runtime, an installed copy needs only the driver, and starts without one.
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
set(CMAKE_CUDA_STANDARD 20)

# Nothing here may turn on fast math or flush-to-zero: the tolerances assume IEEE arithmetic.
gpuharness_rounding_option(GPUHARNESS_HOST_OPTIONS)
set(GPUHARNESS_CUDA_OPTIONS -lineinfo --expt-relaxed-constexpr -Xfatbin=-compress-all
                            -Xcompiler=${GPUHARNESS_HOST_OPTIONS})
set(cuda_warnings -Xcompiler=-Wall,-Wextra)
set(host_warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
  list(APPEND host_warnings -Wno-restrict)  # this version raises it falsely inside std::string
  if(CMAKE_CXX_COMPILER_VERSION VERSION_GREATER 12.3)
    list(APPEND host_warnings -Wno-array-bounds)  # and this one inside std::vector
  endif()
endif()
if(GPUHARNESS_WERROR)
  list(APPEND cuda_warnings -Werror=all-warnings -Xcompiler=-Werror)
  list(APPEND host_warnings -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${GPUHARNESS_HOST_OPTIONS};${host_warnings}>"
                    "$<$<COMPILE_LANGUAGE:CUDA>:${GPUHARNESS_CUDA_OPTIONS};${cuda_warnings}>")

if(GPUHARNESS_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

if(GPUHARNESS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include_directories(${PROJECT_SOURCE_DIR})
