# The Python package. Nothing in it is compiled: it loads libgpuharness.so through its C interface.

# Writes a _location.py for a package folder from which `prefix` leads to the installation.
function(gpuharness_write_location file prefix)
  file(CONFIGURE OUTPUT ${file} @ONLY CONTENT [[
"""Written by CMake. The paths are relative to the folder of this file."""

LIBRARY = "@prefix@/@GPUHARNESS_LIBRARY_DIR@/libgpuharness.so"
COMMAND = "@prefix@/bin/gpuharness"
]])
endfunction()

# The build tree links to the sources, so an edit needs no build.
set(package ${CMAKE_CURRENT_BINARY_DIR}/gpuharness)
gpuharness_write_location(${package}/_location.py ../..)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/gpuharness
     gpuharness/[a-z]* gpuharness/_[a-z]* gpuharness/__*.py)
foreach(entry IN LISTS entries)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/gpuharness/${entry} ${package}/${entry} SYMBOLIC)
endforeach()

install(DIRECTORY gpuharness DESTINATION python PATTERN __pycache__ EXCLUDE)
install(FILES ${package}/_location.py DESTINATION python/gpuharness)

# A wheel is the other way round: the installation is the folder _install of the package. It keeps
# its own copy of the package, which the worker imports into whichever Python runs a plugin.
gpuharness_write_location(${CMAKE_CURRENT_BINARY_DIR}/wheel/_location.py _install)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/wheel/_location.py DESTINATION ..
        COMPONENT wheel EXCLUDE_FROM_ALL)
