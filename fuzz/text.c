/* The fuzzer of the reader of textual IR.  A module that the reader accepts is also compiled. */
#include "compile.h"

const bool fuzzes_text = true;

void fuzz(trial *trial)
{
    compile_ir(trial);
}
