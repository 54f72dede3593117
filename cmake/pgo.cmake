# Profile-guided optimisation of the command's copy of the library.
#
# clang compiles the library twice.  The first copy counts what it executes while scripts/train runs it, and the second is
# optimised with those counts.  GCC's profile feedback gains a third as much, so clang does this whichever compiler builds
# the rest.  The installed libraries are not built this way, since it would make them much larger.

set(pgo_folder ${PROJECT_BINARY_DIR}/pgo)

execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/llvm-version OUTPUT_VARIABLE llvm_version
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(HILO_PGO_LLVM /usr/lib/llvm-${llvm_version}/bin CACHE PATH "The folder of clang, ld.lld and llvm-profdata, for HILO_PGO")

# Sets `result` if this machine can build the counting copy and train it.
function(pgo_find_tools result)
  set(probe ${pgo_folder}/probe)
  file(WRITE ${probe}.c "#include <string.h>\nint main(void) { return 0; }\n")
  execute_process(
    COMMAND ${HILO_PGO_LLVM}/clang -fprofile-generate -flto --ld-path=${HILO_PGO_LLVM}/ld.lld ${probe}.c -o ${probe}
    RESULT_VARIABLE host_status ERROR_QUIET)
  execute_process(COMMAND mipsel-linux-gnu-gcc -fsyntax-only ${probe}.c RESULT_VARIABLE cross_status ERROR_QUIET)
  if(host_status EQUAL 0 AND cross_status EQUAL 0 AND EXISTS ${HILO_PGO_LLVM}/llvm-profdata)
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Compiles the library with clang and `flag`, into the folder `stage`.  Sets `result` to the objects, which also depend on
# any further arguments.
function(pgo_compile result stage flag)
  file(GLOB_RECURSE headers include/*.h src/*.h src/*.def)
  foreach(source ${library_sources})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    string(MAKE_C_IDENTIFIER ${name} stem)
    set(object ${pgo_folder}/${stage}/${stem}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${HILO_PGO_LLVM}/clang -std=c11 -O2 -fPIE -fvisibility=hidden -fno-slp-vectorize ${flag}
              "-D$<JOIN:$<TARGET_PROPERTY:hilo_joined,COMPILE_DEFINITIONS>,;-D>"
              -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src -c ${source} -o ${object}
      DEPENDS ${source} ${headers} ${ARGN}
      COMMENT "Building ${name} (${stage})"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  file(MAKE_DIRECTORY ${pgo_folder}/${stage})
  set(${result} ${objects} PARENT_SCOPE)
endfunction()

# Gives the executable `command` the optimised copy.  The counting copy is linked with the object library `tools`, and with
# the libraries that follow.
function(pgo_link_library command tools)
  set(counting_hilo ${pgo_folder}/counting/hilo)
  set(profile ${pgo_folder}/hilo.profdata)
  pgo_compile(counting_objects counting -fprofile-generate)
  add_custom_command(
    OUTPUT ${profile}
    COMMAND ${HILO_PGO_LLVM}/clang -fprofile-generate -pthread $<TARGET_OBJECTS:${tools}> ${counting_objects} ${ARGN}
            -o ${counting_hilo}
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/train ${counting_hilo} ${HILO_PGO_LLVM} ${profile}
    DEPENDS ${tools} ${counting_objects} ${PROJECT_SOURCE_DIR}/scripts/train
    COMMENT "Recording a profile of hilo"
    COMMAND_EXPAND_LISTS VERBATIM)

  pgo_compile(guided_objects guided "-flto;-fprofile-use=${profile}" ${profile})
  target_sources(${command} PRIVATE ${guided_objects})
  # The objects are bitcode, which lld compiles.  It is told to keep the hot functions together, and not to turn conditional
  # moves back into branches, since few of hilo's can be predicted.
  target_link_options(${command} PRIVATE -B${HILO_PGO_LLVM} -fuse-ld=lld LINKER:-z,keep-text-section-prefix
                      LINKER:-mllvm,-x86-cmov-converter=false)
  target_link_libraries(${command} PRIVATE Threads::Threads)
endfunction()
