# Each example is built by its own CMakeLists.txt, as a user builds it, and placed with its config
# where that config looks for it.
set(gpuharness_DIR ${PROJECT_BINARY_DIR}/lib/cmake/gpuharness)
set(examples attention axpy layer_norm matmul plain_c rival_scan softmax)
foreach(name ${examples})
  set(folder ${GPUHARNESS_TEST_DIR}/examples/${name})
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples/${name} ${name})
  gpuharness_place(${name}_plugin ${folder}/build)
  gpuharness_ship(examples/${name}/${name}.yaml ${folder})
endforeach()
if(GPUHARNESS_HAS_CUDA)
  set_property(TARGET matmul_plugin APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()
