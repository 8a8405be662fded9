find_library(ASSIMP_LIBRARY assimp REQUIRED)

# The operation without its variants, so that the tests can judge wrong ones by it.
add_library(cert_operation STATIC
  expectations.cpp inputs.cpp mesh/mesh.cpp mesh/text.cpp operation.cpp pools.cpp scenes.cpp
  shapes.cpp support_map.cpp workloads.cpp)
target_link_libraries(cert_operation
  PUBLIC cert_reference gpuharness_sdk OpenMP::OpenMP_CXX
  PRIVATE ${ASSIMP_LIBRARY} fmt::fmt)

gpuharness_plugin(cert batched.cu debug.cu host.cpp original.cu plugin.cpp tuned.cu
  LIBRARIES cert_operation)
