# The parts, called directly.
gpuharness_tests(harness
  backend/backend_test.cpp
  common/files_test.cpp
  common/npy_test.cpp
  common/text_test.cpp
  common/value_test.cpp
  config/limits_test.cpp
  config/plan_test.cpp
  measure/statistics_test.cpp
  measure/timer_test.cpp
  report/writers_test.cpp
  run/requirements_test.cpp
  run/selection_test.cpp
  validate/answers_test.cpp
  validate/comparison_test.cpp
  validate/spoiling_test.cpp
  NEEDS gpu)

# The whole program, as users run it.
gpuharness_tests(program
  cli/audit_test.cpp
  cli/list_test.cpp
  cli/run_test.cpp
  loader/catalog_test.cpp
  run/dump_test.cpp
  run/worker_test.cpp
  NEEDS gpu)
