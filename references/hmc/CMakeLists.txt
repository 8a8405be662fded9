add_library(hmc_reference STATIC
  chain.cpp chain_checks.cpp convergence.cpp covariance.cpp hartley.cpp leapfrog.cpp noise.cpp
  posterior.cpp scores.cpp)
target_link_libraries(hmc_reference
  PUBLIC gpuharness_sdk Boost::headers fmt::fmt OpenMP::OpenMP_CXX PRIVATE Eigen3::Eigen)
set_target_properties(hmc_reference PROPERTIES CXX_VISIBILITY_PRESET hidden)

# Complex products without the search for infinities among NaNs, which costs a transform dearly.
target_compile_options(hmc_reference PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
