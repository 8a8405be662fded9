# Writes OUTPUT, a C file with the digest of LIBRARY, which is a plugin linked without the objects
# VARIANTS. NM is the nm program.
cmake_policy(VERSION 3.22)

function(list_symbols variable)
  execute_process(COMMAND ${NM} --portability --extern-only ${ARGN} OUTPUT_VARIABLE lines
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE " [^\n]*\n" ";" names "${lines}")
  set(${variable} ${names} PARENT_SCOPE)
endfunction()

# The digest must cover all that a reference can run. A reference has no gh::Setup or gh::Launch, so
# it cannot call a function that takes one.
list_symbols(needed --undefined-only ${LIBRARY})
list(FILTER needed EXCLUDE REGEX "@|5Setup|6Launch")
foreach(object ${VARIANTS})
  list_symbols(defined --defined-only ${object})
  foreach(symbol ${needed})
    if(symbol IN_LIST defined)
      message(FATAL_ERROR "An operation uses ${symbol}, which is in the variant's file ${object}. "
                          "Move it to operation/, check/ or io/, so that cached references follow it.")
    endif()
  endforeach()
endforeach()

file(SHA256 ${LIBRARY} digest)
file(WRITE ${OUTPUT}
     "__attribute__((visibility(\"default\"))) const char gpuharness_reference_digest[] = \"${digest}\";\n")
