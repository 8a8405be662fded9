find_library(ASSIMP_LIBRARY assimp REQUIRED)

add_library(cert_mesh STATIC
  mesh/mesh.cpp mesh/obj.cpp mesh/stl.cpp mesh/tidy.cpp mesh/words.cpp
  mesh/dae/dae.cpp mesh/dae/document.cpp mesh/dae/geometry.cpp mesh/dae/scene.cpp
  mesh/ply/header.cpp mesh/ply/ply.cpp mesh/ply/rows.cpp)
target_link_libraries(cert_mesh
  PUBLIC cert_reference gpuharness_sdk
  PRIVATE ${ASSIMP_LIBRARY} Eigen3::Eigen fmt::fmt pugixml::pugixml)

# The operation without its variants, so that the tests can judge wrong ones by it.
add_library(cert_operation STATIC
  expectations.cpp inputs.cpp operation.cpp pools.cpp scenes.cpp shapes.cpp support_map.cpp
  workloads.cpp)
target_link_libraries(cert_operation
  PUBLIC cert_mesh cert_reference gpuharness_sdk OpenMP::OpenMP_CXX
  PRIVATE fmt::fmt)

gpuharness_plugin(cert batched.cu debug.cu host.cpp original.cu plugin.cpp tuned.cu
  LIBRARIES cert_operation)
