gpuharness_add_folders()
