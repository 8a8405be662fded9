# A .tar.gz and a .deb of the component `product`: see docs/building.md.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};product;/")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Checks GPU kernels against a CPU reference, and times them")
set(CPACK_PACKAGE_CONTACT "The gpuharness project")
set(CPACK_PACKAGE_FILE_NAME gpuharness-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "It loads kernels as plugins, checks every output element, and times those that pass.")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, cmake, g++")
# All else is bundled. A build with the system's compiler needs runtimes as new as the system's.
if(GPUHARNESS_CONDA_PREFIX)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.28)")
else()
  execute_process(COMMAND dpkg-query -W -f [[${Package} (>= ${source:Upstream-Version}), ]] libc6 libstdc++6
                  OUTPUT_VARIABLE runtimes ERROR_QUIET)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "${runtimes}libgcc-s1")
endif()

include(CPack)
