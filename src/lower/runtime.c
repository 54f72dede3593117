#include "lower/runtime.h"

typedef struct routine_name {
    char text[31];
    bool is_quad;
} routine_name;

static const routine_name names[RUNTIME_COUNT] = {
#define ROUTINE(id, name) {name, false},
#define FLOAT_ROUTINE(id, single, double, quad) {single, false}, {double, false}, {quad, true},
#include "lower/runtime.def"
#undef ROUTINE
#undef FLOAT_ROUTINE
};

uint32_t *runtime_declare(ir_module *module, const target *target)
{
    uint32_t *symbols = NEW_UNSET(module->arena, uint32_t, RUNTIME_COUNT);
    RESERVE(module->arena, module->symbols, RUNTIME_COUNT);
    for (unsigned routine = 0; routine < RUNTIME_COUNT; routine++) {
        const char *name = names[routine].text;
        /* On o32 a long double is a double, and the C library's binary128 functions have names of their own. */
        if (names[routine].is_quad && name[0] != '_' && target->abi == ABI_O32)
            name = arena_printf(module->arena, "%sf128", names[routine - 1].text);
        symbols[routine] = ir_declare(module, name, routine == RUNTIME_STACK_GUARD ? IR_VARIABLE : IR_FUNCTION);
    }
    return symbols;
}
