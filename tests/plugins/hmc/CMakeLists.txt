gpuharness_plugin(hmc_faults faults.cpp LIBRARIES hmc_host FOLDER ${GPUHARNESS_TEST_DIR})

gpuharness_tests(hmc chain_test.cpp faults_test.cpp folder_test.cpp plugin_test.cpp
  reference_test.cpp LIBRARIES hmc_reference Eigen3::Eigen NEEDS gpu)
