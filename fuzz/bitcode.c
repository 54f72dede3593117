/* The fuzzer of the bitcode reader.  A module that the reader accepts is also compiled. */
#include <string.h>

#include "compile.h"

const bool fuzzes_text = false;

void fuzz(trial *trial)
{
    /* Anything else would go to the reader of text. */
    const char *magic = trial->file.data;
    if (trial->file.size >= 4 && (memcmp(magic, "BC\xc0\xde", 4) == 0 || memcmp(magic, "\xde\xc0\x17\x0b", 4) == 0))
        compile_ir(trial);
}
