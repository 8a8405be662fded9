# Everything but the variants, so that the tests can link it.
add_library(spline_model STATIC
  job/expectations.cpp job/inputs.cpp job/operations.cpp job/sample.cpp job/sweep_check.cpp
  job/system_inputs.cpp
  math/brick.cpp math/cell.cpp math/cubics.cpp math/grid.cpp math/ion_lists.cpp
  math/move_bins.cpp math/tiling.cpp
  system/choice.cpp system/correlation.cpp system/crystal.cpp system/file_cell.cpp
  system/particles.cpp system/qmcpack.cpp system/xml_file.cpp)
target_link_libraries(spline_model
  PUBLIC gpuharness_sdk spline_reference fmt::fmt OpenMP::OpenMP_CXX pugixml::pugixml)
set_target_properties(spline_model PROPERTIES CXX_VISIBILITY_PRESET hidden)

gpuharness_plugin(spline host/host.cpp original/original.cu plugin.cpp tuned/tuned.cu
  LIBRARIES spline_model)
