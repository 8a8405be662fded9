gpuharness_plugin(lattice
  field.cpp files/gauge_file.cpp files/hirep.cpp files/ildg.cpp files/link_reader.cpp files/nersc.cpp
  inputs.cpp kernels.cu links.cpp metrics.cpp plugin.cpp
  LIBRARIES lattice_reference Boost::headers fmt::fmt pugixml::pugixml ZLIB::ZLIB)
