/* Fuzzes the reader of text, and the compiler with what that accepts. */
#include "compile.h"

const bool fuzzes_text = true;

void fuzz(trial *trial)
{
    compile_ir(trial);
}
