gpuharness_add_plugin(planted planted.cu)
target_include_directories(planted_plugin PRIVATE ${PROJECT_SOURCE_DIR})
gpuharness_place(planted_plugin ${GPUHARNESS_TEST_DIR})
gpuharness_plugin(declared declared.cpp FOLDER ${GPUHARNESS_TEST_DIR})

gpuharness_tests(tracked declared_test.cpp planted_test.cpp properties_test.cpp rules_test.cpp
  shared_cases_test.cpp NEEDS gpu)
configure_file(shared_cases.jsonl ${PROJECT_BINARY_DIR}/${GPUHARNESS_TEST_DIR}/shared_cases.jsonl
               COPYONLY)
install(FILES shared_cases.jsonl DESTINATION ${GPUHARNESS_TEST_DIR})
add_dependencies(tracked_tests
  declared planted_plugin attention_plugin layer_norm_plugin matmul_plugin softmax_plugin)

add_executable(tracked_benchmark EXCLUDE_FROM_ALL benchmark.cpp)
target_link_libraries(tracked_benchmark PRIVATE gpuharness_sdk)
target_compile_options(tracked_benchmark PRIVATE -O3)
