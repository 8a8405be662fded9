# scan's reference is a header.
add_library(lattice_reference STATIC lattice/observables.cpp)
target_link_libraries(lattice_reference PUBLIC Eigen3::Eigen OpenMP::OpenMP_CXX)
