# Which of the built-in plugins are built. The answer is the list GPUHARNESS_BUILT_PLUGINS.

# Starts from the plugins that GPUHARNESS_PLUGINS names.
function(gpuharness_choose_plugins)
  file(GLOB known CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/plugins
       ${PROJECT_SOURCE_DIR}/plugins/*/CMakeLists.txt)
  list(TRANSFORM known REPLACE "/.*" "")
  set(chosen "${GPUHARNESS_PLUGINS}")
  if(chosen STREQUAL "all")
    set(chosen ${known})
  endif()
  foreach(name IN LISTS chosen)
    if(NOT name IN_LIST known)
      list(JOIN known ";" names)
      message(FATAL_ERROR "GPUHARNESS_PLUGINS: there is no plugin \"${name}\". "
                          "Write all, nothing, or some of ${names}.")
    endif()
  endforeach()
  set(GPUHARNESS_BUILT_PLUGINS "${chosen}" PARENT_SCOPE)
  set(GPUHARNESS_KNOWN_PLUGINS "${known}" PARENT_SCOPE)
endfunction()

# gpuharness_plugins_need(LIBRARY VARIABLE PLUGINS...): leaves the plugins out unless VARIABLE is
# true. A plugin that was asked for by name is never left out: the configuration fails instead.
function(gpuharness_plugins_need library variable)
  foreach(name IN LISTS ARGN)
    if(${variable} OR NOT name IN_LIST GPUHARNESS_BUILT_PLUGINS)
      continue()
    elseif(NOT GPUHARNESS_PLUGINS STREQUAL "all")
      message(FATAL_ERROR "GPUHARNESS_PLUGINS names ${name}, which needs ${library}. "
                          "${library} was not found.")
    endif()
    message(NOTICE "gpuharness: leaving out the plugin ${name}, because ${library} was not found")
    list(REMOVE_ITEM GPUHARNESS_BUILT_PLUGINS ${name})
  endforeach()
  set(GPUHARNESS_BUILT_PLUGINS "${GPUHARNESS_BUILT_PLUGINS}" PARENT_SCOPE)
endfunction()

# Adds the folders of the current one that are named after a plugin that is built.
function(gpuharness_add_plugin_folders)
  foreach(name IN LISTS GPUHARNESS_BUILT_PLUGINS)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${name}/CMakeLists.txt)
      add_subdirectory(${name})
    endif()
  endforeach()
endfunction()
