/* GCC's attributes of functions.  Lowering checks their arguments, as it does for IR. */
#include "builder/builder.h"

static const struct {
    const char *name;
    bool takes_argument;
} attributes[] = {
    {"mips16", false},
    {"nomips16", false},
    {"micromips", false},
    {"nomicromips", false},
    {"section", true},
    {"interrupt", true},
    {"keep_interrupts_masked", false},
    {"use_shadow_register_set", true},
    {"use_debug_exception_return", false},
};

static void add_property(arena *arena, ir_symbol *symbol, ir_property property)
{
    ir_properties *properties = NEW(arena, ir_properties);
    PUSH(arena, properties->list, property);
    for (uint32_t i = 0; symbol->properties && i < symbol->properties->list.count; i++)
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
