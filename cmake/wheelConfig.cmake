# find_package(gpuharness) for a copy that pip installed. CMake looks beside the folders on the PATH,
# but the installation is inside the Python package, so the command is asked where that is.
execute_process(COMMAND "${CMAKE_CURRENT_LIST_DIR}/../../../bin/gpuharness" --prefix
                OUTPUT_VARIABLE gpuharness_PREFIX OUTPUT_STRIP_TRAILING_WHITESPACE
                COMMAND_ERROR_IS_FATAL ANY)
include("${gpuharness_PREFIX}/lib/cmake/gpuharness/gpuharnessConfig.cmake")
