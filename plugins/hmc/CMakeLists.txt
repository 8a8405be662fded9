# All but the registration and the GPU's code, so that tests can make faulty variants of it.
gpuharness_library(hmc_host
  check/chain_review.cpp check/derived.cpp check/estimated.cpp check/reference_inputs.cpp
  common/device/fft.cpp common/device/host.cpp common/spectral/eigen_table.cpp
  common/spectral/groups.cpp
  io/number_file.cpp io/study_folder.cpp
  operation/inputs.cpp operation/operations.cpp operation/setting.cpp operation/spikes.cpp
  operation/synthetic.cpp
  LIBRARIES hmc_reference fmt::fmt)
target_sources(hmc_host INTERFACE $<TARGET_OBJECTS:hmc_host>)

gpuharness_plugin(hmc
  host.cpp original/original.cu plugin.cpp tuned/tuned.cu vendor.cu
  LIBRARIES hmc_host)

if(GPUHARNESS_HAS_CUDA)
  target_sources(hmc_objects PRIVATE common/device/vendor_libraries.cpp
    tuned/general/line_plan.cpp tuned/row_pairs.cpp)
  # cuFFT and cuBLAS are opened when first needed, from where the toolkit has them if it is there.
  set_property(TARGET hmc APPEND PROPERTY BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
  set_property(TARGET hmc APPEND PROPERTY INSTALL_RPATH ${CUDAToolkit_LIBRARY_DIR})
endif()

install(PROGRAMS io/hmc_study.py DESTINATION bin RENAME gpuharness-hmc)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/io/hmc_study.py ${PROJECT_BINARY_DIR}/bin/gpuharness-hmc SYMBOLIC)
