/* Declares the reading of included files, and their conversion into the text that statements are read from. */
#ifndef HILO_ASM_TEXT_FILE_H
#define HILO_ASM_TEXT_FILE_H

#include "asm/text/source.h"

/* A file as text that ends with a newline and has no C comments.  Fails the guard if it is not text. */
asm_name asm_text_of(assembler *as, const char *name, hilo_bytes file);

/* The contents of a file named by .incbin. */
hilo_bytes asm_read_file(assembler *as, const char *name);

/* Suspends the current text and reads a file named by .include. */
void asm_include_file(assembler *as, const char *name);

#endif
