/* Looks up the rows of library.def. */
#include "opt/library.h"

#include "ir/intrinsic.h"

enum {
    WRITES_ARGUMENTS = IR_ARGUMENT_MEMORY | IR_WILL_RETURN | IR_NO_UNWIND,
    READS_ARGUMENTS = WRITES_ARGUMENTS | IR_NO_WRITES,
    /* These may set errno, or be the program's own, so they may write anything. */
    WRITES_HEAP = IR_NO_UNWIND,
};
enum { FOUND, DECLARED };

static const struct {
    char name[20], shape[6];
    uint8_t plain, presence;
    uint32_t attributes;
} rows[LIBRARY_COUNT] = {
#define LIBRARY(id, name, shape, attributes, plain, presence)                                                          \
    [LIBRARY_##id] = {name, shape, LIBRARY_##plain, presence, attributes},
#include "opt/library.def"
#undef LIBRARY
};

uint32_t library_find(const ir_module *module, library_routine routine)
{
    return name_map_find(&module->names, rows[routine].name, strlen(rows[routine].name));
}

void library_declare(ir_module *module, uint32_t symbols[LIBRARY_COUNT])
{
    symbols[LIBRARY_NONE] = NONE;
    for (library_routine routine = LIBRARY_NONE + 1; routine < LIBRARY_COUNT; routine++) {
        const char *name = rows[routine].name;
        uint32_t index =
            rows[routine].presence == DECLARED ? ir_declare(module, name, IR_FUNCTION) : library_find(module, routine);
        ir_symbol *symbol = index == NONE ? NULL : ir_symbol_at(module, index);
        symbols[routine] = symbol && symbol->kind == IR_FUNCTION && !ir_is_local(symbol) ? index : NONE;
        if (symbol && !*rows[routine].shape)
            symbol->intrinsic = (uint16_t)ir_intrinsic_find(name);
    }
}

static type_id type_for(const ir_module *module, char letter)
{
    switch (letter) {
    case 'v': return TYPE_VOID;
    case 'i': return TYPE_I32;
    case 'f': return TYPE_F32;
    case 'd': return TYPE_F64;
    default: return type_integer(8 * module->pointer_size);
    }
}

bool library_describe_call(const ir_module *module, const ir_function *function, const ir_node *call,
                           library_routine routine)
{
    const char *shape = rows[routine].shape;
    if (strlen(shape) != call->c + 1 || call->type != type_for(module, *shape))
        return false;
    for (uint32_t i = 0; i < call->c; i++) {
        if (ir_type_of(function, ir_list_of(function, call)[i]) != type_for(module, shape[i + 1]))
            return false;
    }
    ir_call *details = ir_call_of(function, call);
    details->attributes |= rows[routine].attributes;
    for (uint32_t i = 0; i < call->c; i++)
        details->arguments[i].flags |= shape[i + 1] == 'r' ? PASS_NO_CAPTURE : 0;
    return true;
}

library_routine library_plain_form(library_routine routine)
{
    return rows[routine].plain;
}

bool library_is_allowed(const ir_symbol *caller, const char *name)
{
    static const char prefix[] = "no-builtin-";
    if (!caller->properties)
        return true;
    FOR_EACH (const ir_property, property, caller->properties->list) {
        if (strcmp(property->key, "no-builtins") == 0 ||
            (strncmp(property->key, prefix, strlen(prefix)) == 0 && strcmp(property->key + strlen(prefix), name) == 0))
            return false;
    }
    return true;
}
