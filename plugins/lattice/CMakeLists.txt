gpuharness_plugin(lattice
  files/binary_file.cpp files/checksums.cpp files/gauge_file.cpp files/hirep.cpp files/ildg.cpp
  files/lime.cpp files/link_reader.cpp files/milc.cpp files/nersc.cpp files/openqcd.cpp
  field.cpp inputs.cpp kernels.cu links.cpp metrics.cpp plugin.cpp
  LIBRARIES lattice_reference Boost::headers fmt::fmt ZLIB::ZLIB)
