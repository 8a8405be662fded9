# The rest of a relocatable copy. Targets install themselves through gpuharness_place.

# Every shared library is bundled, except the C and C++ runtimes and NVIDIA's.
install(RUNTIME_DEPENDENCY_SET bundled
  DESTINATION ${GPUHARNESS_LIBRARY_DIR}
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so" "^lib(cu|nv)")

install(DIRECTORY harness/sdk/gpuharness DESTINATION include)
install(DIRECTORY configs DESTINATION share/gpuharness)
install(DIRECTORY docs DESTINATION share/doc/gpuharness)
install(FILES README.md LICENSE DESTINATION share/doc/gpuharness)

# The licences of what is bundled or compiled in, where Debian's packages supplied it.
foreach(package libassimp-dev libbenchmark-dev libboost-dev libcli11-dev libdraco7 libeigen3-dev
                libfmt-dev libgomp1 libkissfft-dev libmd-dev libminizip1 libpugixml-dev
                librandom123-dev libyaml-cpp-dev nlohmann-json3-dev zlib1g-dev)
  install(FILES /usr/share/doc/${package}/copyright OPTIONAL
          DESTINATION share/doc/gpuharness/third-party RENAME ${package})
endforeach()
