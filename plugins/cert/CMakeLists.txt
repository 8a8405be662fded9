add_library(cert_mesh STATIC
  io/dae/dae.cpp io/dae/document.cpp io/dae/geometry.cpp io/dae/scene.cpp io/mesh.cpp io/obj.cpp
  io/ply/header.cpp io/ply/ply.cpp io/ply/rows.cpp io/sanitized.cpp io/stl.cpp io/words.cpp)
target_link_libraries(cert_mesh
  PUBLIC cert_reference gpuharness_sdk
  PRIVATE ${ASSIMP_LIBRARY} Eigen3::Eigen fmt::fmt pugixml::pugixml)

# The operation without its variants, so that the tests can check faulty variants against it.
add_library(cert_operation STATIC
  check/expectations.cpp check/scenes.cpp
  common/pools.cpp common/support_map.cpp
  operation/inputs.cpp operation/operations.cpp operation/shapes.cpp operation/workloads.cpp)
target_link_libraries(cert_operation
  PUBLIC cert_mesh cert_reference gpuharness_sdk OpenMP::OpenMP_CXX
  PRIVATE fmt::fmt)

gpuharness_plugin(cert
  common/debug.cu
  batched.cu host.cpp original.cu plugin.cpp tuned.cu
  LIBRARIES cert_operation)
