/* Sets up the assembler's options for a module, and reads its top-level assembly so that statements can be measured. */
#include "plan/assembly.h"

/* These insert or replace instructions even under `.set noreorder`. */
enum {
    EDITING_WORKAROUNDS =
        WORKAROUND_CN63XXP1 | WORKAROUND_LOONGSON2F_JUMP | WORKAROUND_LOONGSON2F_NOP | WORKAROUND_LOONGSON3_LLSC
};

static asm_options choose_options(arena *arena, const target *target, assembler_flags flags)
{
    asm_options options = asm_target_options(target);
    FOR_EACH (const assembler_flag, flag, flags)
        asm_set_option(&options, arena, flag->name, flag->value);
    if (options.abi != target->abi || options.big_endian != target->big_endian)
        guard_refuse(arena->guard, "the assembler's flags name another ABI or byte order than the compiler's");
    options.is_embedded = options.no_pdr = true;
    options.describe_source = false; /* a debugger could not show the lines of a text that is in no file */
    return options;
}

/* A compiler's driver passes -I and -W on every run, and they mean nothing to a module without assembly. */
static bool may_change_object(assembler_flags flags)
{
    FOR_EACH (const assembler_flag, flag, flags) {
        if (strcmp(flag->name, "I") != 0 && strcmp(flag->name, "W") != 0)
            return true;
    }
    return false;
}

static bool may_set_modes(const char *text)
{
    return strstr(text, ".set") || strstr(text, ".SET") || strstr(text, ".include") || strstr(text, ".INCLUDE");
}

assembly_plan plan_assembly(const ir_module *module, const target *target, assembler_flags flags)
{
    assembly_plan plan = {.options = choose_options(module->arena, target, flags),
                          .needs_assembler = may_change_object(flags) || *module->assembly,
                          .may_set_modes = may_set_modes(module->assembly)};
    plan.edits_code = plan.options.workarounds & EDITING_WORKAROUNDS || plan.options.mode.cpu != target->cpu;
    assembler *prelude = NULL;
    FOR_EACH (const ir_symbol, symbol, module->symbols) {
        if (symbol->kind != IR_FUNCTION || !symbol->is_defined)
            continue;
        FOR_EACH (const ir_assembly, statement, symbol->function->assemblies) {
            if (!*statement->text)
                continue;
            prelude = prelude ? prelude : asm_read_prelude(module->arena, &plan.options, module->assembly);
            asm_note_definitions(prelude, statement->text);
            plan.may_set_modes |= may_set_modes(statement->text);
        }
    }
    plan.prelude = prelude;
    return plan;
}
