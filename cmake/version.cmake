# Run at every build, with SOURCE, OUTPUT, VERSION, CUDA and OBJECTS set. Touches OUTPUT only to
# change it.

set(commit unknown)
set(dirty false)
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git -C ${SOURCE} rev-parse --verify --quiet HEAD
                  OUTPUT_VARIABLE head OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND git --no-optional-locks -C ${SOURCE} status --porcelain --untracked-files=no
                  OUTPUT_VARIABLE changes ERROR_QUIET)
  if(head)
    set(commit ${head})
  endif()
  if(changes)
    set(dirty true)
  endif()
endif()

set(code "")
foreach(object ${OBJECTS})
  file(SHA256 ${object} digest)
  string(SHA256 code "${code}${digest}")
endforeach()

file(CONFIGURE OUTPUT ${OUTPUT} CONTENT [[
#include "harness/common/version.hpp"

const gpuharness::BuildInfo gpuharness::build_info{"@VERSION@", "@commit@", @dirty@, "@CUDA@", "@code@"};
]] @ONLY)
