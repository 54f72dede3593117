/* Declares the library routines that compiled code may call, and finds the one for an operation. */
#include "plan/runtime.h"

typedef struct routine_name {
    char text[31];
    char as_float128[31]; /* libm's name for a binary128 function where a long double is a double */
    bool is_float;
} routine_name;

static const routine_name names[RUNTIME_COUNT] = {
#define ROUTINE(id, name) {name, "", false},
#define FLOAT_ROUTINE(id, single, double, quad) {single, "", true}, {double, "", true}, {quad, double "f128", true},
#include "plan/runtime.def"
#undef ROUTINE
#undef FLOAT_ROUTINE
};

bool runtime_has_routine(const char *name)
{
    for (unsigned routine = 0; routine < RUNTIME_COUNT; routine++) {
        if (strcmp(name, names[routine].text) == 0 || strcmp(name, names[routine].as_float128) == 0)
            return true;
    }
    return false;
}

static bool has_floats(const ir_module *module)
{
    FOR_EACH (const ir_symbol, symbol, module->symbols) {
        if (symbol->kind != IR_FUNCTION || !symbol->is_defined)
            continue;
        FOR_EACH (const ir_node, node, symbol->function->nodes) {
            if (type_is_float(node->type))
                return true;
        }
    }
    return false;
}

uint32_t *runtime_declare(ir_module *module, const target *target)
{
    /* Declaring them all would take a fifth of the time of a JIT's small function, but less than searching many.  The
     * limit leaves room for the routines that the optimiser declares. */
    enum { MOST_SEARCHED = 32 };
    bool needs_floats = module->symbols.count > MOST_SEARCHED || has_floats(module);
    uint32_t *symbols = arena_indices(module->arena, RUNTIME_COUNT);
    RESERVE(module->arena, module->symbols, RUNTIME_COUNT);
    for (unsigned routine = 0; routine < RUNTIME_COUNT; routine++) {
        const routine_name *name = &names[routine];
        bool is_renamed = target->abi->long_double_size == 8 && name->as_float128[0] && name->text[0] != '_';
        if (needs_floats || !name->is_float)
            symbols[routine] = ir_declare(module, is_renamed ? name->as_float128 : name->text, IR_FUNCTION);
    }
    /* Without a function of its own, GCC leaves the job to libgcc. */
    if (target->flush_function)
        symbols[RUNTIME_FLUSH_CACHE] =
            ir_declare(module, *target->flush_function ? target->flush_function : "__clear_cache", IR_FUNCTION);
    return symbols;
}

runtime_routine runtime_for_division(ir_op op, type_id type)
{
    static const uint8_t routines[][2] = {[IR_SDIV] = {RUNTIME_DIVIDE_64, RUNTIME_DIVIDE_128},
                                          [IR_UDIV] = {RUNTIME_UDIVIDE_64, RUNTIME_UDIVIDE_128},
                                          [IR_SREM] = {RUNTIME_REMAINDER_64, RUNTIME_REMAINDER_128},
                                          [IR_UREM] = {RUNTIME_UREMAINDER_64, RUNTIME_UREMAINDER_128}};
    return routines[op][type != TYPE_I64];
}

runtime_routine runtime_for_arithmetic(ir_op op)
{
    static const uint16_t families[] = {[IR_FADD] = RUNTIME_FADD,
                                        [IR_FSUB] = RUNTIME_FSUB,
                                        [IR_FMUL] = RUNTIME_FMUL,
                                        [IR_FDIV] = RUNTIME_FDIV,
                                        [IR_FREM] = RUNTIME_FREM};
    return families[op];
}
