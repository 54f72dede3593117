/* Determines the target of a module and of each of its functions, by combining the module's triple and flags, the
 * function's attributes and the command's options. */
#include "driver/targets.h"

#include <stdio.h>

#include "driver/host.h"
#include "isa/registers.h"
#include "mach/registers.h"

enum { LONGEST_REGISTER_NAME = 16 };

static target_blame blame_module(const ir_module *module)
{
    return (target_blame){module->arena->guard, module->file_name};
}

uint64_t driver_register_named(const char *name, size_t length)
{
    char text[LONGEST_REGISTER_NAME];
    bool has_sign = length && *name == '$';
    (void)snprintf(text, sizeof text, "$%.*s", (int)MIN(length - has_sign, sizeof text), name + has_sign);
    isa_register reg = isa_find_register(text, strlen(text), abi_default());
    uint32_t general = isa_register_number(reg, ISA_GPR), floating = isa_register_number(reg, ISA_SINGLE);
    return general != NONE ? BIT(general) : floating != NONE ? BIT(REG_F0 + floating) : 0;
}

/* As in GCC, a global register variable reserves its register.  $gp and $sp keep their usual work. */
static uint64_t global_registers(const ir_module *module)
{
    uint64_t registers = 0;
    for (const char *name = module->global_registers; name && *name; name = strchr(name, ',') + 1)
        registers |= driver_register_named(name, strcspn(name, ","));
    return registers & ~(BIT(REG_GP) | BIT(REG_SP));
}

/* A build that has a toolchain for one byte order or ABI could not link code for another. */
static void check_against_defaults(const ir_module *module, const target_request *request, const target_request *flags)
{
    const target_request *defaults = flags->defaults;
    if (!defaults || !defaults->triple.cpu)
        return;
    const abi_info *own = target_requested_abi(request, flags), *wanted = target_requested_abi(defaults, flags);
    if (request->triple.big_endian != defaults->triple.big_endian || own != wanted)
        target_refuse(blame_module(module), "the module is for %s-endian %s, but the target is %s-endian %s",
                      request->triple.big_endian ? "big" : "little", own->name,
                      defaults->triple.big_endian ? "big" : "little", wanted->name);
}

static bool has_short_pointers(const ir_module *module)
{
    return strstr(module->data_layout, "-p:32:");
}

static bool has_wide_registers(const ir_module *module)
{
    return strstr(module->data_layout, "-n32:64");
}

/* -mtriple=mips64-elf asks for o64, unless the IR was made for that triple as LLVM understands it, which is n64. */
static bool yields_to_layout(const ir_module *module, target_triple triple)
{
    return triple.abi->is_gcc_only && !triple.names_abi && *module->data_layout && !has_short_pointers(module);
}

static target_request module_request(const ir_module *module, const target_request *flags)
{
    target_request request = flags->defaults ? *flags->defaults : (target_request){0};
    request.fixed_registers = global_registers(module);
    if (flags->triple.cpu)
        request.abi = yields_to_layout(module, flags->triple) ? abi_find("n64") : NULL;
    if (flags->triple.cpu || (!*module->triple && request.triple.cpu))
        return request;
    request.abi = NULL;
    if (!*module->triple && driver_request_host(&request, blame_module(module)))
        return request;
    if (!*module->triple)
        target_refuse(blame_module(module), "the module names no target; give one with -mtriple");
    request.triple = target_parse_triple(module->triple, blame_module(module));
    /* Not every triple can spell n32, and to LLVM mips64-elf does not mean o64. */
    if (*module->data_layout && request.triple.abi->is_gcc_only && !request.triple.names_abi)
        request.triple.abi = abi_find("n64");
    if (abi_has_wide_pointers(request.triple.abi) && has_short_pointers(module))
        request.triple.abi = abi_find(has_wide_registers(module) ? "n32" : "o32");
    if (*module->target_abi)
        target_request_abi(&request, module->target_abi, blame_module(module));
    check_against_defaults(module, &request, flags);
    return request;
}

void driver_choose_layout(ir_module *module, const target_request *flags)
{
    target_request request = module_request(module, flags);
    const abi_info *abi = target_requested_abi(&request, flags);
    if (abi->is_gcc_only && *module->data_layout && !(has_short_pointers(module) && has_wide_registers(module)))
        target_refuse(blame_module(module), "%s needs IR with the data layout of n32, which clang makes for -mabi=n32",
                      abi->name);
    module->pointer_size = abi->pointer_size;
    module->word_size = abi->word_size;
    module->big_endian = (flags->triple.cpu ? flags->triple : request.triple).big_endian;
}

/* With the attributes of a function that speak for its file: all but those of its encoding. */
static target_request file_request(const ir_module *module, const target_request *flags, const ir_symbol *function)
{
    target_request request = module_request(module, flags);
    const char *cpu = ir_property_of(function, "target-cpu");
    const char *tune = ir_property_of(function, "tune-cpu");
    const char *features = ir_property_of(function, "target-features");
    const char *soft_float = ir_property_of(function, "use-soft-float");
    if (cpu)
        request.cpu = target_parse_cpu(cpu, blame_module(module));
    request.tune = tune ? cpu_find(tune) : cpu ? NULL : request.tune;
    target_request_features(&request, features ? features : "", blame_module(module));
    /* `hilo cc -emit-llvm` adds the real processor's name, since clang knows only a few. */
    const char *real_cpu = ir_property_of(function, "hilo-cpu");
    if (real_cpu)
        request.cpu = target_parse_cpu(real_cpu, blame_module(module));
    if (soft_float && strcmp(soft_float, "true") == 0)
        target_request_feature(&request, FEATURE_SOFT_FLOAT, true);
    return request;
}

static const target *resolve(const ir_module *module, target_request request, const target_request *flags)
{
    target result = target_resolve(&request, flags, blame_module(module));
    return arena_copy(module->arena, &result, sizeof result);
}

/* An attribute that picks one function's encoding outranks a flag that picks the module's. */
static const target *function_target(const ir_module *module, const target_request *flags, const ir_symbol *function)
{
    static const struct {
        const char *key;
        target_feature feature;
        bool on;
    } switches[] = {{"mips16", FEATURE_MIPS16, true},
                    {"nomips16", FEATURE_MIPS16, false},
                    {"micromips", FEATURE_MICROMIPS, true},
                    {"nomicromips", FEATURE_MICROMIPS, false}};
    target_request own_flags = *flags;
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (ir_property_of(function, switches[i].key))
            target_request_feature(&own_flags, switches[i].feature, switches[i].on);
    }
    return resolve(module, file_request(module, flags, function), &own_flags);
}

/* A module without code says nothing of its FP mode, so it takes the one that links with every other. */
static const target *codeless_target(const ir_module *module, const target_request *flags)
{
    FOR_EACH (const ir_symbol, symbol, module->symbols) {
        if (symbol->kind == IR_FUNCTION && ir_property_of(symbol, "target-cpu"))
            return resolve(module, file_request(module, flags, symbol), flags);
    }
    target_request request = module_request(module, flags);
    if (!*module->assembly)
        target_request_feature(&request, FEATURE_FPXX, true);
    return resolve(module, request, flags);
}

typedef struct known_target {
    const target *target;
    uint32_t users;
} known_target;

/* The object describes itself as most of its functions do, so one with a `target` attribute does not speak for all. */
module_targets driver_choose_targets(const ir_module *module, const target_request *flags)
{
    module_targets targets = {NULL, NEW_ARRAY(module->arena, const target *, module->symbols.count)};
    VECTOR(known_target) known = {0};
    name_map lists = {0};
    const ir_symbol *typical = NULL;
    uint32_t most_users = 0;
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(module, i);
        if (symbol->kind != IR_FUNCTION || !ir_has_contents(symbol))
            continue;
        const char *key = (const char *)&symbol->properties;
        uint32_t index = name_map_find(&lists, key, sizeof symbol->properties);
        if (index == NONE) {
            key = arena_copy(module->arena, key, sizeof symbol->properties);
            index = name_map_entry(&lists, module->arena, key, sizeof symbol->properties)->value = known.count;
            PUSH(module->arena, known, (known_target){function_target(module, flags, symbol), 0});
        }
        known_target *entry = &known.items[index];
        targets.functions[i] = entry->target;
        /* Functions that a front end makes up may have no attributes at all. */
        uint32_t users = ++entry->users + (ir_property_of(symbol, "target-cpu") ? module->symbols.count : 0);
        if (users > most_users) {
            most_users = users;
            typical = symbol;
        }
    }
    targets.whole =
        typical ? resolve(module, file_request(module, flags, typical), flags) : codeless_target(module, flags);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(module, i);
        if (targets.functions[i] && !symbol->properties)
            targets.functions[i] = targets.whole;
        else if (targets.functions[i] && targets.functions[i]->pic != targets.whole->pic)
            ir_refuse(module->arena->guard, module, i, "its attributes and the module's disagree on addressing");
    }
    return targets;
}
