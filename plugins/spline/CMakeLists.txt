# Everything but the variants, so that the tests can link it.
add_library(spline_model STATIC
  check/expectations.cpp check/sample.cpp check/sweep.cpp
  common/brick.cpp common/cell.cpp common/cubics.cpp common/grid.cpp common/ion_lists.cpp
  io/correlation.cpp io/file_cell.cpp io/particles.cpp io/qmcpack.cpp io/xml_file.cpp
  operation/crystal.cpp operation/inputs.cpp operation/operations.cpp operation/system_choice.cpp
  operation/system_inputs.cpp
  tuned/move_bins.cpp tuned/partition.cpp tuned/tiling.cpp)
target_link_libraries(spline_model
  PUBLIC gpuharness_sdk spline_reference fmt::fmt OpenMP::OpenMP_CXX pugixml::pugixml)
set_target_properties(spline_model PROPERTIES CXX_VISIBILITY_PRESET hidden)

gpuharness_plugin(spline
  host/host.cpp original/original.cu plugin.cpp tuned/tuned.cu
  LIBRARIES spline_model)
