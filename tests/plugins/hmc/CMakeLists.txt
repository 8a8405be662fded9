gpuharness_plugin(hmc_faults faults.cpp LIBRARIES hmc_host FOLDER ${GPUHARNESS_TEST_DIR})
# Its variants run at the published size.
target_compile_options(hmc_faults_objects PRIVATE -O1)

gpuharness_tests(hmc chain_test.cpp convergence_test.cpp faults_test.cpp folder_test.cpp
  hartley_test.cpp plugin_test.cpp reference_test.cpp fft_test.cpp line_plan_test.cpp
  ${PROJECT_SOURCE_DIR}/plugins/hmc/common/device/fft.cpp
  ${PROJECT_SOURCE_DIR}/plugins/hmc/tuned/general/line_plan.cpp
  LIBRARIES hmc_reference Eigen3::Eigen NEEDS gpu)

# The system's Python comes first, since only it sees Debian's nibabel. Without one the test is skipped.
find_program(GPUHARNESS_PYTHON python3 HINTS /usr/bin DOC "The Python that tests gpuharness-hmc")
if(GPUHARNESS_PYTHON)
  add_test(NAME hmc_study COMMAND ${GPUHARNESS_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/hmc_study_test.py
                                  $<TARGET_FILE_DIR:gpuharness>)
  set_tests_properties(hmc_study PROPERTIES LABELS nibabel SKIP_RETURN_CODE 77)
endif()
