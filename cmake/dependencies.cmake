# Finds the libraries, and decides which plugins are built. scripts/packages.sh names the Debian and
# conda-forge package of each library.

find_package(benchmark REQUIRED)
find_package(Boost REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(fmt 8 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(pugixml REQUIRED)
find_package(yaml-cpp REQUIRED)
find_library(MD_LIBRARY md REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)
find_path(ZIP_INCLUDE_DIR zip.h REQUIRED)

# The package calls its target yaml-cpp before version 0.8, and yaml-cpp::yaml-cpp from then on.
if(TARGET yaml-cpp::yaml-cpp)
  set(YAML_CPP_LIBRARIES yaml-cpp::yaml-cpp)
endif()

# Only plugins and tests use these.
find_package(Eigen3 QUIET NO_MODULE)
find_package(ZLIB QUIET)
find_library(ASSIMP_LIBRARY assimp)

gpuharness_choose_plugins()
gpuharness_plugins_need(Assimp ASSIMP_LIBRARY cert)
gpuharness_plugins_need(Eigen Eigen3_FOUND cert lattice)
gpuharness_plugins_need(zlib ZLIB_FOUND lattice)
