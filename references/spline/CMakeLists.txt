add_library(spline_reference STATIC functor.cpp images.cpp jastrow.cpp sweep.cpp)
