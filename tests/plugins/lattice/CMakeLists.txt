gpuharness_tests(lattice files_test.cpp gauge_files.cpp plugin_test.cpp reference_test.cpp
  LIBRARIES lattice_reference NEEDS gpu data)
