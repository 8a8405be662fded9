# find_package(gpuharness) gives gpuharness_add_plugin, the headers as gpuharness::sdk, the
# library as gpuharness::engine, and the program as gpuharness::gpuharness. It serves a build tree
# as well as an installed copy.

if(NOT TARGET gpuharness::sdk)
  get_filename_component(gpuharness_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(gpuharness::sdk INTERFACE IMPORTED)
  set_target_properties(gpuharness::sdk PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${gpuharness_PREFIX}/include")
  add_library(gpuharness::engine SHARED IMPORTED)
  set_target_properties(gpuharness::engine PROPERTIES
    IMPORTED_LOCATION "${gpuharness_PREFIX}/lib/gpuharness/libgpuharness.so"
    INTERFACE_LINK_LIBRARIES gpuharness::sdk INTERFACE_COMPILE_FEATURES cxx_std_20)
  add_executable(gpuharness::gpuharness IMPORTED)
  set_target_properties(gpuharness::gpuharness PROPERTIES
    IMPORTED_LOCATION "${gpuharness_PREFIX}/bin/gpuharness")
  include("${CMAKE_CURRENT_LIST_DIR}/gpuharnessPlugin.cmake")
endif()
