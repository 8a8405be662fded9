gpuharness_plugin(unsound unsound.cpp LIBRARIES cert_operation FOLDER ${GPUHARNESS_TEST_DIR})

gpuharness_tests(cert
  check_test.cpp dae_test.cpp mesh_test.cpp plugin_test.cpp ply_test.cpp reference_test.cpp
  support_map_test.cpp
  LIBRARIES cert_operation NEEDS gpu data)
add_dependencies(cert_tests unsound)
