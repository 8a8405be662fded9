# Installs the licences of the libraries that are bundled or compiled in, from their packages.
set(licence_dir share/doc/gpuharness/third-party)

if(GPUHARNESS_CONDA_PREFIX)
  foreach(package assimp benchmark bzip2 cli11 eigen fmt libboost-headers libmd libzip libzlib
                  nlohmann_json openssl pugixml yaml-cpp)
    file(GLOB record ${GPUHARNESS_CONDA_PREFIX}/conda-meta/${package}-[0-9]*.json)
    file(READ ${record} record)
    string(JSON unpacked GET "${record}" extracted_package_dir)
    install(DIRECTORY ${unpacked}/info/licenses/ DESTINATION ${licence_dir}/${package})
  endforeach()
  install(DIRECTORY ${GPUHARNESS_CONDA_PREFIX}/share/licenses/ DESTINATION ${licence_dir})
else()
  foreach(package libassimp-dev libbenchmark-dev libboost-dev libbz2-1.0 libcli11-dev libdraco7
                  libeigen3-dev libfmt-dev libgomp1 libmd-dev libminizip1 libpugixml-dev libssl3
                  libyaml-cpp-dev libzip-dev nlohmann-json3-dev zlib1g-dev)
    install(FILES /usr/share/doc/${package}/copyright OPTIONAL
            DESTINATION ${licence_dir} RENAME ${package})
  endforeach()
endif()
