add_test(NAME slurm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/one_node $<TARGET_FILE_DIR:gpuharness>
                            ${PROJECT_SOURCE_DIR}/examples/cluster/health.sbatch)
set_tests_properties(slurm PROPERTIES LABELS slurm SKIP_RETURN_CODE 77 TIMEOUT 180)
