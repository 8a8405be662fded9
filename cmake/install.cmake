# The rest of a relocatable copy. Targets install themselves through gpuharness_place.

gpuharness_bundle_libraries()

# Installs a file or folder into DESTINATION, and links it to the same place in the build tree.
function(gpuharness_ship source destination)
  set(path ${PROJECT_SOURCE_DIR}/${source})
  cmake_path(GET path FILENAME name)
  if(IS_DIRECTORY ${path})
    install(DIRECTORY ${path} DESTINATION ${destination} USE_SOURCE_PERMISSIONS
            PATTERN build EXCLUDE PATTERN reports EXCLUDE)
  else()
    install(FILES ${path} DESTINATION ${destination})
  endif()
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${destination})
  file(CREATE_LINK ${path} ${PROJECT_BINARY_DIR}/${destination}/${name} SYMBOLIC)
endfunction()

gpuharness_ship(harness/sdk/gpuharness include)
gpuharness_ship(configs share/gpuharness)
gpuharness_ship(examples share/gpuharness)
if(EXISTS ${PROJECT_SOURCE_DIR}/schemas)
  gpuharness_ship(schemas share/gpuharness)
endif()
gpuharness_ship(cmake/completion/gpuharness share/bash-completion/completions)

# For find_package(gpuharness).
set(package_dir lib/cmake/gpuharness)
gpuharness_ship(cmake/gpuharnessConfig.cmake ${package_dir})
gpuharness_ship(cmake/gpuharnessPlugin.cmake ${package_dir})
include(CMakePackageConfigHelpers)
set(version_file ${PROJECT_BINARY_DIR}/${package_dir}/gpuharnessConfigVersion.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)
install(FILES ${version_file} DESTINATION ${package_dir})
if(SKBUILD)
  install(FILES cmake/wheelConfig.cmake DESTINATION ${SKBUILD_DATA_DIR}/${package_dir}
          RENAME gpuharnessConfig.cmake COMPONENT wheel)
  install(FILES ${version_file} DESTINATION ${SKBUILD_DATA_DIR}/${package_dir} COMPONENT wheel)
endif()

install(DIRECTORY docs DESTINATION share/doc/gpuharness)
install(FILES README.md LICENSE DESTINATION share/doc/gpuharness)

include(${CMAKE_CURRENT_LIST_DIR}/licences.cmake)

# The published run is an example for `gpuharness report`, and the tests read it.
set(published ${PROJECT_SOURCE_DIR}/reports/h100.json)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/gpuharness)
file(CREATE_LINK ${published} ${PROJECT_BINARY_DIR}/share/gpuharness/h100.json SYMBOLIC)
install(FILES ${published} DESTINATION share/gpuharness)
