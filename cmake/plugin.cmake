# Adds every folder of the current one that has a CMakeLists.txt.
function(gpuharness_add_folders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list ${lists})
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# Puts a target in FOLDER of the build tree and of an installed copy.
function(gpuharness_place target folder)
  file(RELATIVE_PATH to_libraries /${folder} /${GPUHARNESS_LIBRARY_DIR})
  set_target_properties(${target} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    INSTALL_RPATH "$ORIGIN/${to_libraries}")
  # DT_RPATH, unlike DT_RUNPATH, also finds the bundled libraries' own dependencies.
  target_link_options(${target} PRIVATE LINKER:--disable-new-dtags)
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET ${CMAKE_INSTALL_DEFAULT_COMPONENT_NAME}
          DESTINATION ${folder})
  if(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME STREQUAL "tests")
    add_dependencies(tests_built ${target})
  endif()
endfunction()

# Installs the shared libraries that the current component's targets need, except glibc's and
# NVIDIA's. The C++ runtime is bundled only from conda: the system's may be older than a user's own.
function(gpuharness_bundle_libraries)
  set(excluded "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so" "^lib(cu|nv)")
  if(NOT GPUHARNESS_CONDA_PREFIX)
    list(APPEND excluded "^lib(gcc_s|stdc\\+\\+)\\.so")
  endif()
  install(RUNTIME_DEPENDENCY_SET ${CMAKE_INSTALL_DEFAULT_COMPONENT_NAME}
          DESTINATION ${GPUHARNESS_LIBRARY_DIR} PRE_EXCLUDE_REGEXES ${excluded})
endfunction()

# gpuharness_library(TARGET SOURCES... [LIBRARIES ...]): part of a plugin, which tests can link too.
# Without CUDA the .cu files are left out.
function(gpuharness_library target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" LIBRARIES)
  set(sources ${arg_UNPARSED_ARGUMENTS})
  if(NOT GPUHARNESS_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  add_library(${target} OBJECT ${sources})
  target_link_libraries(${target} PUBLIC gpuharness_sdk OpenMP::OpenMP_CXX ${arg_LIBRARIES})
  set_target_properties(${target} PROPERTIES
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
  if(GPUHARNESS_HAS_CUDA)
    target_compile_definitions(${target} PUBLIC GPUHARNESS_CUDA=1)
    target_link_libraries(${target} PUBLIC CUDA::cudart_static)
  endif()
endfunction()

# Gives a built-in plugin the digest of itself without its variants. The cache of references uses
# that in place of the whole file's, so a changed kernel does not make the references run again.
function(gpuharness_digest_references name)
  set(not_a_variant "plugin\\.cpp|check/|io/|operation/")
  get_target_property(variants ${name}_objects SOURCES)
  if(NOT plugin.cpp IN_LIST variants)
    return()
  endif()
  list(FILTER variants EXCLUDE REGEX "^(${not_a_variant})")
  set_source_files_properties(${variants} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

  set(objects $<TARGET_OBJECTS:${name}_objects>)
  set(pattern "_objects\\.dir/[./]*(Unity/|${not_a_variant})")
  get_target_property(libraries ${name}_objects LINK_LIBRARIES)
  add_library(${name}_without_variants MODULE $<FILTER:${objects},INCLUDE,${pattern}>)
  set_target_properties(${name}_without_variants PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(${name}_without_variants PRIVATE ${libraries})
  add_dependencies(${name}_without_variants ${name}_objects)

  set(script ${PROJECT_SOURCE_DIR}/cmake/reference_digest.cmake)
  add_custom_command(OUTPUT ${name}_digest.c
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:${name}_without_variants>
            "-DVARIANTS=$<FILTER:${objects},EXCLUDE,${pattern}>" -DOUTPUT=${name}_digest.c -P ${script}
    DEPENDS ${name}_without_variants ${objects} ${script}
    VERBATIM)
  target_sources(${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}_digest.c)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
endfunction()

# gpuharness_plugin(NAME SOURCES... [LIBRARIES ...] [FOLDER folder]): makes libNAME.so, from the
# objects of the target NAME_objects. Without FOLDER it is a built-in plugin.
function(gpuharness_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" FOLDER LIBRARIES)
  gpuharness_library(${name}_objects ${arg_UNPARSED_ARGUMENTS} LIBRARIES ${arg_LIBRARIES})

  list(JOIN GPUHARNESS_CUDA_OPTIONS " " options)
  gpuharness_note_compilers(${name}_objects "${GPUHARNESS_HOST_OPTIONS} ${OpenMP_CXX_FLAGS}"
                            "${options}")

  add_library(${name} MODULE)
  target_link_libraries(${name} PRIVATE ${name}_objects)
  target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)
  if(arg_FOLDER)
    gpuharness_place(${name} ${arg_FOLDER})
  else()
    gpuharness_place(${name} ${GPUHARNESS_PLUGIN_DIR})
    add_dependencies(product ${name})
    # At the end of the folder, which may yet add sources.
    cmake_language(EVAL CODE "cmake_language(DEFER CALL gpuharness_digest_references ${name})")
  endif()
endfunction()
