add_library(lattice_reference STATIC observables.cpp)
target_link_libraries(lattice_reference PUBLIC Eigen3::Eigen OpenMP::OpenMP_CXX)
