/* The fuzzer of the assembler.  The flags of an input are those of `hilo as`, with any value joined by `=`. */
#include <hilo/assemble.h>

#include <string.h>

#include "trial.h"

const bool fuzzes_text = true;

void fuzz(trial *trial)
{
    hilo_assembler *assembler = hilo_assembler_create(trial->context, NULL);
    for (char *flag; (flag = trial_next_flag(trial));) {
        const char *name = strsep(&flag, "=");
        hilo_assembler_set(assembler, name + strspn(name, "-"), flag);
    }
    hilo_assembler_add(assembler, "input", trial->file);
    hilo_bytes object;
    bool assembled = hilo_assemble(assembler, &object);
    trial_require(trial, assembled == (object.size != 0) && assembled == !hilo_error(trial->context),
                  "there must be either an object or an error");
    trial_require_place(trial);
    trial_read(object);
    trial_read(hilo_assembler_messages(assembler));
}
