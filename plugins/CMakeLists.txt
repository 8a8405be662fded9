gpuharness_add_plugin_folders()

# The program loads every library in the plugin folder, so none may remain from an earlier choice.
foreach(name IN LISTS GPUHARNESS_KNOWN_PLUGINS)
  if(NOT name IN_LIST GPUHARNESS_BUILT_PLUGINS)
    file(REMOVE ${PROJECT_BINARY_DIR}/${GPUHARNESS_PLUGIN_DIR}/lib${name}.so)
  endif()
endforeach()
