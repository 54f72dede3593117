/* Compiling LLVM IR. */
#ifndef HILO_COMPILE_H
#define HILO_COMPILE_H

#include <hilo/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The settings of a compilation.  They belong to their context. */
typedef struct hilo_options hilo_options;

typedef enum hilo_output { HILO_OBJECT, HILO_ASSEMBLY } hilo_output;

/* Makes the default settings: -O2, with the target that the module names. */
HILO_API hilo_options *hilo_options_create(hilo_context *context);

/* Frees options before their context does.  Modules that were made with them have a copy.  Accepts NULL. */
HILO_API void hilo_options_destroy(hilo_options *options);

/* Applies one flag of `hilo llc`, such as "-O0", "-mcpu=mips64r2" or "-relocation-model=pic".  An unknown flag is an
 * error. */
HILO_API bool hilo_options_set(hilo_options *options, const char *flag);

/* Whether the flag takes a value and has none, as "-mcpu" does.  A command line then has it in the next argument, and
 * the two are to be joined by "=". */
HILO_API bool hilo_flag_lacks_value(const char *flag);

/* Compiles bitcode or text, which `name` stands for in messages.  The result belongs to the context until
 * hilo_result_free is called, and is empty on failure. */
HILO_API hilo_bytes hilo_compile(hilo_context *context, const hilo_options *options, const char *name, hilo_bytes input,
                                 hilo_output output);

/* The last compilation's warnings, and the text that flags such as -print-after and -time-passes asked of it.  Like
 * the result, this text belongs to the context until hilo_result_free is called. */
HILO_API hilo_bytes hilo_report(const hilo_context *context);

/* Under the flag -fstack-usage, a line for each function of the last compilation with the size of its frame, as in
 * GCC's .su files.  The text lasts until the context's next compilation. */
HILO_API hilo_bytes hilo_stack_usage(const hilo_context *context);

#ifdef __cplusplus
}
#endif

#endif
