# Five libFuzzer programs over one instrumented library.  `make fuzz` supplies the compiler and its flags.

add_library(fuzz_harness OBJECT trial.c mutate.c no_files.c)
target_link_libraries(fuzz_harness PUBLIC hilo::hilo)

function(add_fuzzer name)
  add_executable(fuzz-${name} ${name}.c ${ARGN})
  target_link_libraries(fuzz-${name} PRIVATE fuzz_harness)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer LINKER:--wrap=stat64)
endfunction()

add_fuzzer(bitcode compile.c)
add_fuzzer(text compile.c)
add_fuzzer(builder compile.c)
add_fuzzer(assembler)
add_fuzzer(disassembler ../tools/dis/image.c ../tools/dis/plt.c ../tools/dis/reader.c)
target_link_libraries(fuzz-disassembler PRIVATE elf)
