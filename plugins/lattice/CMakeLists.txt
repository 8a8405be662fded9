gpuharness_plugin(lattice
  check/metrics.cpp
  io/binary_file.cpp io/checksums.cpp io/gauge_file.cpp io/hirep.cpp io/ildg.cpp io/lime.cpp
  io/link_reader.cpp io/milc.cpp io/nersc.cpp io/openqcd.cpp
  operation/field.cpp operation/inputs.cpp operation/links.cpp
  host.cpp original.cu plugin.cpp tuned.cu
  LIBRARIES lattice_reference Boost::headers fmt::fmt ZLIB::ZLIB)
