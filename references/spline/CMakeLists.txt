add_library(spline_reference STATIC cell.cpp functor.cpp jastrow.cpp neighbours.cpp sweep.cpp)
