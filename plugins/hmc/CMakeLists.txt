# All but the registration and the GPU's code, so that tests can make faulty variants of it.
gpuharness_library(hmc_host
  device/host.cpp judge/chain_review.cpp judge/derived.cpp judge/estimated.cpp judge/translation.cpp
  problem/inputs.cpp problem/number_file.cpp problem/operations.cpp problem/setting.cpp
  problem/spikes.cpp problem/study_folder.cpp problem/synthetic.cpp spectral/eigen_table.cpp
  spectral/groups.cpp
  LIBRARIES hmc_reference fmt::fmt ${KISSFFT_LIBRARY})
target_sources(hmc_host INTERFACE $<TARGET_OBJECTS:hmc_host>)

gpuharness_plugin(hmc original/set_up.cu plugin.cpp tuned.cu vendor.cu LIBRARIES hmc_host)

if(GPUHARNESS_HAS_CUDA)
  target_sources(hmc_objects PRIVATE device/vendor_libraries.cpp pruned/row_pairs.cpp)
  # cuFFT and cuBLAS are opened when first needed, from where the toolkit has them if it is there.
  set_property(TARGET hmc APPEND PROPERTY BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
  set_property(TARGET hmc APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()

install(PROGRAMS hmc_study.py DESTINATION bin RENAME gpuharness-hmc)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/hmc_study.py ${PROJECT_BINARY_DIR}/bin/gpuharness-hmc SYMBOLIC)
