# find_package(gpuharness) for a copy that pip installed. This file goes into the Python
# environment's lib/cmake, where CMake looks when the environment's bin is on the PATH. The real
# package file is inside site-packages, and `gpuharness --prefix` says where.
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../../../bin/gpuharness" --prefix
                OUTPUT_VARIABLE gpuharness_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
include("${gpuharness_PREFIX}/lib/cmake/gpuharness/gpuharnessConfig.cmake")
