# These use the interpreter in the environment variable GPUHARNESS_PYTHON, which scripts/test sets.
add_test(NAME python
         COMMAND sh -c [[exec "${GPUHARNESS_PYTHON:-python3}" -m pytest -p no:cacheprovider -rs]]
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES LABELS python RESOURCE_LOCK gpu
                     ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
