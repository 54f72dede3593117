# Profile-guided optimisation of the command's copy of the library.
#
# clang compiles the library twice.  The first copy counts what it executes while scripts/train runs it, and the second is
# optimised with those counts.  GCC's profile feedback gains a third as much, so clang does this whichever compiler builds
# the rest.  The installed libraries are not built this way, since it would make them much larger.

set(pgo_folder ${PROJECT_BINARY_DIR}/pgo)

execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/llvm-version OUTPUT_VARIABLE llvm_version
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(HILO_PGO_LLVM /usr/lib/llvm-${llvm_version}/bin CACHE PATH "The folder of the programs of LLVM 15 or later, for HILO_PGO")

# Sets `result` if this machine can build the counting copy and train it.
function(pgo_find_tools result)
  set(probe ${pgo_folder}/probe)
  file(WRITE ${probe}.c "#include <string.h>\nint main(void) { return 0; }\n")
  execute_process(
    COMMAND ${HILO_PGO_LLVM}/clang -fprofile-generate -flto --ld-path=${HILO_PGO_LLVM}/ld.lld ${probe}.c -o ${probe}
    RESULT_VARIABLE host_status ERROR_QUIET)
  execute_process(COMMAND mipsel-linux-gnu-gcc -fsyntax-only ${probe}.c RESULT_VARIABLE cross_status ERROR_QUIET)
  # Older versions of opt take no patterns of names.
  execute_process(COMMAND ${HILO_PGO_LLVM}/opt --version OUTPUT_VARIABLE version)
  string(REGEX MATCH "version ([0-9]+)" version "${version}")
  if(host_status EQUAL 0 AND cross_status EQUAL 0 AND CMAKE_MATCH_1 GREATER_EQUAL 15)
    set(${result} TRUE PARENT_SCOPE)
  endif()
endfunction()

# Compiles the library with clang and `flag` to one file of bitcode, STAGE.o, which also depends on any further arguments.
# As in library.cmake, neighbouring accesses are not merged, and only the public names are left global.
function(pgo_compile stage flag)
  file(GLOB_RECURSE headers include/*.h src/*.h src/*.def)
  foreach(source ${library_sources})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    string(MAKE_C_IDENTIFIER ${name} stem)
    set(object ${pgo_folder}/${stage}/${stem}.o)
    add_custom_command(
      OUTPUT ${object}
      COMMAND ${HILO_PGO_LLVM}/clang -std=c11 -O2 -fPIE -fvisibility=hidden -fno-slp-vectorize -flto ${flag}
              "-D$<JOIN:$<TARGET_PROPERTY:hilo_joined,COMPILE_DEFINITIONS>,;-D>"
              -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src -c ${source} -o ${object}
      DEPENDS ${source} ${headers} ${ARGN}
      COMMENT "Building ${name} (${stage})"
      COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects ${object})
  endforeach()
  file(MAKE_DIRECTORY ${pgo_folder}/${stage})
  set(joined ${pgo_folder}/${stage}.o)
  add_custom_command(
    OUTPUT ${joined}
    COMMAND ${HILO_PGO_LLVM}/llvm-link ${objects} -o ${joined}.bc
    COMMAND ${HILO_PGO_LLVM}/opt -passes=internalize -internalize-public-api-list=hilo_*,__* ${joined}.bc -o ${joined}
    DEPENDS ${objects}
    VERBATIM)
endfunction()

# Gives the executable `command` the optimised copy.  The counting copy is linked with the object library `tools`, and with
# the libraries that follow.
function(pgo_link_library command tools)
  set(counting_hilo ${pgo_folder}/counting/hilo)
  set(profile ${pgo_folder}/hilo.profdata)
  pgo_compile(counting -fprofile-generate)
  add_custom_command(
    OUTPUT ${profile}
    COMMAND ${HILO_PGO_LLVM}/clang -fprofile-generate -pthread --ld-path=${HILO_PGO_LLVM}/ld.lld -Wl,--lto-O0
            $<TARGET_OBJECTS:${tools}> ${pgo_folder}/counting.o ${ARGN} -o ${counting_hilo}
    COMMAND ${PROJECT_SOURCE_DIR}/scripts/train ${counting_hilo} ${HILO_PGO_LLVM} ${profile}
    DEPENDS ${tools} ${pgo_folder}/counting.o ${PROJECT_SOURCE_DIR}/scripts/train
    COMMENT "Recording a profile of hilo"
    COMMAND_EXPAND_LISTS VERBATIM)

  pgo_compile(guided -fprofile-use=${profile} ${profile})
  target_sources(${command} PRIVATE ${pgo_folder}/guided.o)
  # lld compiles the bitcode.  It is told to keep the hot functions together, and not to turn conditional moves
  # back into branches, since few of hilo's can be predicted.
  target_link_options(${command} PRIVATE -B${HILO_PGO_LLVM} -fuse-ld=lld LINKER:-z,keep-text-section-prefix
                      LINKER:-mllvm,-x86-cmov-converter=false)
  target_link_libraries(${command} PRIVATE Threads::Threads)
endfunction()
