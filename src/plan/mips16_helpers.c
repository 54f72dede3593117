/* Declares the routines of libgcc through which MIPS16 code reaches the FPU. */
#include "plan/mips16_helpers.h"

static uint32_t declare(ir_module *module, const char *name)
{
    return ir_declare(module, arena_printf(module->arena, "__mips16_%s", name), IR_FUNCTION);
}

static void declare_stubs(ir_module *module, mips16_helpers *helpers)
{
    static const char results[FLOAT_RESULT_COUNT][3] = {"", "sf", "df", "sc", "dc"};
    static const uint8_t codes[] = {0, 1, 2, 5, 6, 9, 10};
    for (unsigned result = 0; result < FLOAT_RESULT_COUNT; result++) {
        for (unsigned i = !result; i < COUNT_OF(codes); i++)
            helpers->calls[result][codes[i]] = declare(
                module, arena_printf(module->arena, "call_stub_%s%s%u", results[result], result ? "_" : "", codes[i]));
        if (result)
            helpers->returns[result] = declare(module, arena_printf(module->arena, "ret_%s", results[result]));
    }
}

const mips16_helpers *helpers_declare(ir_module *module, const uint32_t *runtime)
{
    static const uint8_t families[] = {
        RUNTIME_FADD,          RUNTIME_FSUB,      RUNTIME_FMUL,           RUNTIME_FDIV,
        RUNTIME_EQUAL,         RUNTIME_GREATER,   RUNTIME_LESS,           RUNTIME_GREATER_OR_EQUAL,
        RUNTIME_LESS_OR_EQUAL, RUNTIME_UNORDERED, RUNTIME_FROM_SIGNED_32, RUNTIME_FROM_UNSIGNED_32};
    mips16_helpers *helpers = NEW(module->arena, mips16_helpers);
    memset(helpers, 0xff, sizeof *helpers);
    declare_stubs(module, helpers);
    /* Each family has a routine for floats, then one for doubles.  A module without floats declares neither. */
    for (unsigned i = 0; i < 2 * COUNT_OF(families); i++) {
        unsigned routine = families[i / 2] + i % 2;
        if (runtime[routine] != NONE)
            helpers->routines[routine] = declare(module, ir_symbol_at(module, runtime[routine])->name + strlen("__"));
    }
    helpers->routines[RUNTIME_SINGLE_TO_DOUBLE] = declare(module, "extendsfdf2");
    helpers->routines[RUNTIME_DOUBLE_TO_SINGLE] = declare(module, "truncdfsf2");
    helpers->routines[RUNTIME_TO_SIGNED_32] = declare(module, "fix_truncsfsi");
    helpers->routines[RUNTIME_TO_SIGNED_32_DOUBLE] = declare(module, "fix_truncdfsi");
    return helpers;
}
