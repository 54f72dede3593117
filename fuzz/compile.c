/* Compiles a fuzzer's module to an object, to assembly or to a JIT image, as the input's flags ask. */
#include "compile.h"

#include <string.h>

/* Some symbols are near the image and some are in another region of 256 MiB. */
static uint64_t resolve(void *user, const char *name)
{
    (void)user;
    return strlen(name) % 2 ? IMAGE_ADDRESS - 0x1000 : IMAGE_ADDRESS + 0x1000000;
}

request read_request(trial *trial)
{
    request self = {hilo_options_create(trial->context), HILO_OBJECT, NULL};
    hilo_options_set(self.options, "-j1");
    hilo_options_set(self.options, "-verify-machineinstrs");
    for (const char *flag; (flag = trial_next_flag(trial));) {
        if (strcmp(flag, "-filetype=image") == 0)
            self.jit = hilo_jit_create(trial->context, resolve, NULL, 0);
        else if (strcmp(flag, "-filetype=asm") == 0)
            self.output = HILO_ASSEMBLY;
        else if (strcmp(flag, "-filetype=obj") != 0)
            hilo_options_set(self.options, flag);
    }
    return self;
}

void check_result(const trial *trial, hilo_bytes result)
{
    trial_require(trial, !result.size != !hilo_error(trial->context), "there must be either a result or an error");
    trial_read(result);
    trial_read(hilo_report(trial->context));
}

void check_code(const trial *trial, const hilo_code *code)
{
    trial_require(trial, !code != !hilo_error(trial->context), "there must be either code or an error");
    trial_read(hilo_code_bytes(code));
}

void compile_ir(trial *trial)
{
    request self = read_request(trial);
    if (self.jit)
        check_code(trial, hilo_jit_compile_ir_at(self.jit, self.options, "input", trial->file, IMAGE_ADDRESS));
    else
        check_result(trial, hilo_compile(trial->context, self.options, "input", trial->file, self.output));
    trial_require_place(trial);
}
