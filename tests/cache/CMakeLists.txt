add_library(cached_scale SHARED scale.cpp)
gpuharness_place(cached_scale ${GPUHARNESS_TEST_DIR})

# Two builds that differ in their kernel, each with a digest as a built-in plugin has.
foreach(kernel right wrong)
  gpuharness_plugin(cached_${kernel} plugin.cpp ${kernel}_kernel.cpp
    LIBRARIES cached_scale FOLDER ${GPUHARNESS_TEST_DIR})
  gpuharness_digest_references(cached_${kernel})
  # Debug information would name each build's own unity file, and so change the digest.
  set_target_properties(cached_${kernel}_objects PROPERTIES UNITY_BUILD OFF)
endforeach()

# The first again, without a digest, as a user's plugin is.
add_library(cached_whole MODULE)
target_link_libraries(cached_whole PRIVATE cached_right_objects)
gpuharness_place(cached_whole ${GPUHARNESS_TEST_DIR})

set_target_properties(cached_right cached_wrong cached_whole PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN;$ORIGIN/../../${GPUHARNESS_LIBRARY_DIR}")

gpuharness_tests(cache cache_file_test.cpp once_test.cpp reference_cache_test.cpp)
add_dependencies(cache_tests cached_right cached_whole cached_wrong)
