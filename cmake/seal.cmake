# Copies the object INPUT to OUTPUT, so that none of its internal names can clash with a client's.

cmake_minimum_required(VERSION 3.18)

set(public "^(hilo_|__)")

if(IS_MIPS)
  # Code reaches a local symbol through the GOT in another way than a global one, so the names can only be changed.
  execute_process(COMMAND ${NM} -g --defined-only -P ${INPUT} OUTPUT_VARIABLE listing)
  string(REGEX REPLACE " [^\n]*\n" ";" names "${listing}")
  list(FILTER names EXCLUDE REGEX "${public}|^$")
  list(TRANSFORM names REPLACE ".+" "\\0 hilo_internal_\\0\n")
  file(WRITE ${OUTPUT}.names ${names})
  set(change --redefine-syms=${OUTPUT}.names)
else()
  set(change --wildcard --keep-global-symbol=hilo_* --keep-global-symbol=__*)
endif()

execute_process(COMMAND ${OBJCOPY} ${change} ${INPUT} ${OUTPUT} RESULT_VARIABLE failure)
if(failure)
  message(FATAL_ERROR "${OBJCOPY} failed: ${failure}")
endif()
