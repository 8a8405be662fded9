# A toolchain file: builds with the compiler and the libraries of the conda environment in
# GPUHARNESS_CONDA_PREFIX, which need not be active.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES GPUHARNESS_CONDA_PREFIX)

set(CMAKE_C_COMPILER ${GPUHARNESS_CONDA_PREFIX}/bin/gcc)
set(CMAKE_CXX_COMPILER ${GPUHARNESS_CONDA_PREFIX}/bin/g++)
set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${GPUHARNESS_CONDA_PREFIX}/include)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${GPUHARNESS_CONDA_PREFIX}/include)
set(CMAKE_PREFIX_PATH ${GPUHARNESS_CONDA_PREFIX})
# The compiler adds this path by itself. Once CMake knows it, `cmake --install` finds the libraries to
# bundle there, and removes it from the installed files.
set(CMAKE_BUILD_RPATH ${GPUHARNESS_CONDA_PREFIX}/lib)

# The system's headers and libraries belong to another glibc.
set(CMAKE_IGNORE_PATH /usr/include /usr/local/include)

# This linker searches only its sysroot by itself. Before glibc 2.34, threads are a separate library.
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT
      "-L${GPUHARNESS_CONDA_PREFIX}/lib -Wl,-rpath-link,${GPUHARNESS_CONDA_PREFIX}/lib -pthread")
endforeach()
