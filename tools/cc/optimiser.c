/* Chooses between hilo's optimiser and LLVM's, which runs inside clang. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _GNU_SOURCE /* for memmem */
#include <stdio.h>
#include <string.h>

#include "cc.h"

/* Flags that ask for one of LLVM's passes, or for its opinion. */
static const char flags_for_llvm[] =
    "-finstrument-function* -fprofile-instr-* -fcs-profile-generate* -fprofile-sample-use* -fsanitize-coverage=* "
    "-fpass-plugin=* -mllvm -Rpass* -fsave-optimization-record* -fenable-matrix";

/* Returns why a source file needs LLVM's passes, or NULL. */
static const char *need_in_flags(const command *command)
{
    bool vectorises = command->machine.has_msa;
    FOR_EACH_ARGUMENT (flag, command) {
        if (flag->is_input)
            continue;
        if (cc_matches(flag->text, flags_for_llvm))
            return flag->text;
        if (cc_matches(flag->text, "-fno-tree-vectorize -fno-vectorize"))
            vectorises = false;
    }
    return vectorises ? "vectorising for MSA" : NULL;
}

static optimiser_choice unless_forced(const command *command, const char *need)
{
    if (command->optimiser == HILO_OPTIMISER)
        return (optimiser_choice){HILO_OPTIMISER, NULL};
    return (optimiser_choice){need ? LLVM_OPTIMISER : HILO_OPTIMISER, need};
}

optimiser_choice optimiser_choose(const command *command, const argument *input)
{
    /* A module has been through the optimiser of whatever made it. */
    if (!command_optimises(command) || (input->language->kind == MODULE && command->optimiser != HILO_OPTIMISER))
        return (optimiser_choice){NO_OPTIMISER, NULL};
    if (command->optimiser == LLVM_OPTIMISER)
        return (optimiser_choice){LLVM_OPTIMISER, NULL};
    return unless_forced(command, command->emits_llvm ? "-emit-llvm" : need_in_flags(command));
}

optimiser_choice optimiser_reconsider(const command *command, hilo_bytes raw_module)
{
    /* Bitcode, too, has the names of functions in plain bytes. */
    static const char intrinsic[] = "llvm.coro.begin";
    bool has_coroutines = memmem(raw_module.data, raw_module.size, intrinsic, sizeof intrinsic - 1);
    return unless_forced(command, has_coroutines ? "coroutines" : NULL);
}

void optimiser_announce(const command *command, const argument *input, optimiser_choice choice)
{
    if ((command->is_verbose || command->is_dry) && choice.kind != NO_OPTIMISER)
        fprintf(stderr, "optimiser for %s: %s%s%s\n", input->text, choice.kind == HILO_OPTIMISER ? "hilo" : "llvm",
                choice.reason ? ", because of " : "", choice.reason ? choice.reason : "");
}
