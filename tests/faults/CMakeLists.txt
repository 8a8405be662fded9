gpuharness_plugin(faults formulas.cpp host.cpp kernels.cu operations.cpp plugin.cpp races.cu
                  weak_checks.cpp FOLDER ${GPUHARNESS_TEST_DIR})
gpuharness_plugin(future_abi future_abi.cpp FOLDER ${GPUHARNESS_TEST_DIR})
gpuharness_plugin(no_entry_point no_entry_point.cpp FOLDER ${GPUHARNESS_TEST_DIR})
gpuharness_plugin(bad_loading bad_loading.cpp FOLDER ${GPUHARNESS_TEST_DIR})

gpuharness_tests(faults bandwidth_test.cpp faults_test.cpp formulas_test.cpp gpu_defences_test.cpp
                 judging_test.cpp sanitizers_test.cpp NEEDS gpu)
