/* The attributes that a client can give a function, which are GCC's.  Lowering checks their arguments, as it does for
 * IR. */
#include "builder/builder.h"

/* A client's strlen need not be the C library's, and its resolver need not know the routines that a loop resembles. */
static const ir_property plain_properties[] = {{"no-builtins", ""}, {"no-loop-idioms", ""}};
const ir_properties builder_properties = {{(ir_property *)plain_properties, COUNT_OF(plain_properties), 0}};

enum { INLINING = IR_ALWAYS_INLINE | IR_NO_INLINE };

static const struct {
    const char *name;
    bool takes_argument;
    uint32_t flag; /* the ir_attribute that it is, or 0 for a string attribute */
} attributes[] = {
    {"always_inline", false, IR_ALWAYS_INLINE},
    {"noinline", false, IR_NO_INLINE},
    {"mips16", false, 0},
    {"nomips16", false, 0},
    {"micromips", false, 0},
    {"nomicromips", false, 0},
    {"section", true, 0},
    {"interrupt", true, 0},
    {"keep_interrupts_masked", false, 0},
    {"use_shadow_register_set", true, 0},
    {"use_debug_exception_return", false, 0},
};

static void add_property(arena *arena, ir_symbol *symbol, ir_property property)
{
    ir_properties *properties = NEW(arena, ir_properties);
    PUSH(arena, properties->list, property);
    for (uint32_t i = 0; i < symbol->properties->list.count; i++)
        PUSH(arena, properties->list, symbol->properties->list.items[i]);
    symbol->properties = properties;
}

static void add_attribute(hilo_function *function, const char *name, const char *argument)
{
    hilo_module *module = function->module;
    builder_require_open(module);
    size_t index = 0;
    while (strcmp(name, attributes[index].name) != 0) {
        if (++index == COUNT_OF(attributes))
            REFUSE(function, "the attribute '%.200s' is unknown", name);
    }
    ir_symbol *symbol = ir_symbol_at(&module->ir, function->ir.symbol);
    bool is_section = strcmp(name, "section") == 0;
    if (*argument ? !attributes[index].takes_argument : is_section)
        REFUSE(function, "the attribute '%s' %s argument", name, is_section ? "needs an" : "takes no");
    if (attributes[index].flag) {
        if (symbol->attributes & INLINING)
            REFUSE(function, "it has the attribute 'always_inline' or 'noinline' already");
        symbol->attributes |= attributes[index].flag;
        return;
    }
    if (is_section ? symbol->section : ir_property_of(symbol, name))
        REFUSE(function, "it has the attribute '%s' already", name);
    const char *value = arena_string(&module->arena, argument, strlen(argument));
    if (is_section)
        symbol->section = value;
    else
        add_property(&module->arena, symbol, (ir_property){attributes[index].name, value});
}

void hilo_function_attribute(hilo_function *function, const char *name, const char *argument)
{
    ENTER(function, );
    add_attribute(function, name ? name : "", argument ? argument : "");
}
