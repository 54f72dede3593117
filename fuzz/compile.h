/* The compilation step that the fuzzers of the two readers and of the builder share. */
#ifndef HILO_FUZZ_COMPILE_H
#define HILO_FUZZ_COMPILE_H

#include <hilo/jit.h>

#include "trial.h"

enum { IMAGE_ADDRESS = 0x10000000 };

/* The flags of `hilo llc`, with all verifiers on.  -filetype=image asks for the JIT. */
typedef struct request {
    hilo_options *options;
    hilo_output output;
    hilo_jit *jit; /* or NULL */
} request;

request read_request(trial *trial);

/* Requires either a result or an error. */
void check_result(const trial *trial, hilo_bytes result);
void check_code(const trial *trial, const hilo_code *code);

/* Compiles the trial's file as LLVM IR. */
void compile_ir(trial *trial);

#endif
