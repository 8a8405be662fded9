add_library(hmc_reference STATIC
  chain.cpp chain_checks.cpp convergence.cpp covariance.cpp hartley.cpp leapfrog.cpp noise.cpp
  posterior.cpp scores.cpp)
target_link_libraries(hmc_reference PUBLIC gpuharness_sdk Boost::headers fmt::fmt OpenMP::OpenMP_CXX)
set_target_properties(hmc_reference PROPERTIES CXX_VISIBILITY_PRESET hidden)
