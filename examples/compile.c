/* Compiles LLVM IR from memory, on any host, and prints the assembly. */
#include <hilo/compile.h>

#include <stdio.h>

static const char module[] = "target triple = \"mips64el-linux-gnuabi64\"\n"
                             "define i64 @scale(i64 %x) {\n"
                             "  %y = mul i64 %x, 9\n"
                             "  ret i64 %y\n"
                             "}\n";

int main(void)
{
    hilo_context *context = hilo_context_create(NULL);
    if (!context)
        return 1;
    hilo_bytes text = hilo_compile(context, NULL, "scale.ll", (hilo_bytes){module, sizeof module - 1}, HILO_ASSEMBLY);
    bool succeeded = hilo_write_file(context, "-", text);
    if (!succeeded)
        fprintf(stderr, "%s\n", hilo_error(context));
    hilo_context_destroy(context);
    return !succeeded;
}
