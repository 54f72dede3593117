/* The JIT.  For each place where the machine enters compiled code, it builds one function, with a block for each
 * instruction that calls the helpers just as the interpreter does.
 *
 * It falls back on the interpreter in three ways: for instructions that it does not translate, for the rare case of one
 * that it does, and for code that fails to compile. */
#include <hilo/runtime.h>

#include <stdio.h>
#include <stdlib.h>

#include "machine.h"

#define LIST(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define CALL(f, name, ...) hilo_call_named((f), (name), LIST(hilo_value, __VA_ARGS__))

/* A store to the machine's memory never changes its registers, and only one thread uses those. */
enum { STATE = HILO_REGION(1) | HILO_EXCLUSIVE, MEMORY = HILO_REGION(2) };

struct translator {
    const program *program;
    hilo_context *context;
    hilo_jit *jit;
    hilo_module *helpers;
    translation *entries[LONGEST_PROGRAM];
    bool was_tried[LONGEST_PROGRAM];
};

static hilo_value number(hilo_function *f, uint32_t value)
{
    return hilo_integer(f, HILO_U32, value);
}

/* The helpers of semantics.h.  Each takes the machine and then one or two numbers. */

static hilo_function *start_helper(hilo_module *module, const char *name, hilo_type result, size_t numbers)
{
    const hilo_type parameters[] = {HILO_POINTER, HILO_U32, HILO_U32};
    return hilo_function_create(module, name, hilo_signature(module, result, parameters, 1 + numbers), HILO_LOCAL);
}

static hilo_value field(hilo_function *f, size_t offset)
{
    return hilo_offset(f, hilo_parameter(f, 0), (int32_t)offset);
}

static hilo_value register_address(hilo_function *f)
{
    return hilo_element(f, HILO_U32, field(f, offsetof(machine, registers)), hilo_parameter(f, 1));
}

static hilo_value memory_address(hilo_function *f, uint32_t size)
{
    hilo_value offset = hilo_binary(f, HILO_AND, hilo_parameter(f, 1), number(f, MEMORY_SIZE - size));
    return hilo_element(f, HILO_U8, field(f, offsetof(machine, memory)), offset);
}

static void build_accessors(hilo_module *module, const char *load, const char *store, hilo_type type)
{
    uint32_t size = (uint32_t)hilo_size_of(module, type);
    hilo_function *f = start_helper(module, load, HILO_U32, 1);
    hilo_return(f, hilo_convert(f, HILO_U32, hilo_load(f, type, memory_address(f, size), MEMORY)));
    f = start_helper(module, store, HILO_VOID, 2);
    hilo_store(f, memory_address(f, size), hilo_convert(f, type, hilo_parameter(f, 2)), MEMORY);
    hilo_return_void(f);
}

static hilo_module *build_helpers(hilo_context *context)
{
    hilo_module *module = hilo_module_create(context, NULL);
    hilo_function *f = start_helper(module, "get", HILO_U32, 1);
    hilo_return(f, hilo_load(f, HILO_U32, register_address(f), STATE));

    f = start_helper(module, "set", HILO_VOID, 2);
    hilo_store(f, register_address(f), hilo_parameter(f, 2), STATE);
    hilo_return_void(f);

    build_accessors(module, "load_byte", "store_byte", HILO_U8);
    build_accessors(module, "load_word", "store_word", HILO_U32);

    f = start_helper(module, "advance", HILO_VOID, 1);
    hilo_value steps = field(f, offsetof(machine, steps));
    hilo_store(f, steps, hilo_binary(f, HILO_ADD, hilo_load(f, HILO_U32, steps, STATE), number(f, 1)), STATE);
    hilo_store(f, field(f, offsetof(machine, pc)), hilo_parameter(f, 1), STATE);
    hilo_return_void(f);
    return module;
}

/* The translation of a program. */

typedef struct unit {
    hilo_module *module;
    hilo_function *f;
    hilo_value m;
    const program *program;
    hilo_block blocks[LONGEST_PROGRAM]; /* null until the instruction is known to be reached */
    uint32_t pending[LONGEST_PROGRAM];
    size_t pending_count;
} unit;

static hilo_block block_at(unit *u, uint32_t pc)
{
    if (!u->blocks[pc].id && u->pending_count < LONGEST_PROGRAM) {
        u->blocks[pc] = hilo_block_create(u->f);
        u->pending[u->pending_count++] = pc;
    }
    return u->blocks[pc];
}

static void go_on_at(unit *u, uint32_t pc)
{
    CALL(u->f, "advance", u->m, number(u->f, pc));
    hilo_jump(u->f, block_at(u, pc));
}

/* Starts a block that runs if the condition holds, and returns the one that runs otherwise. */
static hilo_block begin_if(const unit *u, hilo_value condition, bool is_rare)
{
    hilo_block then = hilo_block_create(u->f), otherwise = hilo_block_create(u->f);
    if (is_rare)
        hilo_mark_cold(u->f, then);
    hilo_branch(u->f, condition, then, otherwise);
    hilo_enter(u->f, then);
    return otherwise;
}

static hilo_value add_unless_it_overflows(const unit *u, hilo_value b, hilo_value c)
{
    hilo_value overflow;
    hilo_value sum = hilo_binary_checked(u->f, HILO_ADD, b, c, &overflow);
    hilo_block usual = begin_if(u, overflow, true);
    hilo_return_void(u->f);
    hilo_enter(u->f, usual);
    return sum;
}

static void branch(unit *u, hilo_condition condition, hilo_value b, hilo_value c, uint32_t target)
{
    hilo_block not_taken = begin_if(u, hilo_compare(u->f, condition, b, c), false);
    go_on_at(u, target);
    hilo_enter(u->f, not_taken);
}

static hilo_value call_native(const unit *u, const native *native, hilo_value argument)
{
    hilo_type signature = hilo_signature(u->module, HILO_U32, LIST(hilo_type, HILO_U32));
    return hilo_call(u->f, signature, hilo_address(u->f, native->name), &argument, 1);
}

static hilo_value shift(hilo_function *f, hilo_operation operation, hilo_value b, hilo_value c)
{
    return hilo_binary(f, operation, b, hilo_binary(f, HILO_AND, c, number(f, 31)));
}

static void translate_instruction(unit *u, uint32_t pc)
{
    hilo_function *f = u->f;
    instruction now = u->program->code[pc];
    hilo_value m = u->m, a = number(f, now.a), b = CALL(f, "get", m, number(f, now.b));
    hilo_value c = now.c == CONSTANT ? number(f, now.constant) : CALL(f, "get", m, number(f, now.c));
    switch (now.opcode) {
    case SET: CALL(f, "set", m, a, c); break;
    case ADD: CALL(f, "set", m, a, hilo_binary(f, HILO_ADD, b, c)); break;
    case SUBTRACT: CALL(f, "set", m, a, hilo_binary(f, HILO_SUBTRACT, b, c)); break;
    case MULTIPLY: CALL(f, "set", m, a, hilo_binary(f, HILO_MULTIPLY, b, c)); break;
    case AND: CALL(f, "set", m, a, hilo_binary(f, HILO_AND, b, c)); break;
    case XOR: CALL(f, "set", m, a, hilo_binary(f, HILO_XOR, b, c)); break;
    case SHIFT_LEFT: CALL(f, "set", m, a, shift(f, HILO_SHIFT_LEFT, b, c)); break;
    case SHIFT_RIGHT: CALL(f, "set", m, a, shift(f, HILO_SHIFT_RIGHT, b, c)); break;
    case ADD_SATURATING: CALL(f, "set", m, a, add_unless_it_overflows(u, b, c)); break;
    case LOAD_BYTE: CALL(f, "set", m, a, CALL(f, "load_byte", m, hilo_binary(f, HILO_ADD, b, c))); break;
    case LOAD_WORD: CALL(f, "set", m, a, CALL(f, "load_word", m, hilo_binary(f, HILO_ADD, b, c))); break;
    case STORE_BYTE: CALL(f, "store_byte", m, hilo_binary(f, HILO_ADD, b, c), CALL(f, "get", m, a)); break;
    case STORE_WORD: CALL(f, "store_word", m, hilo_binary(f, HILO_ADD, b, c), CALL(f, "get", m, a)); break;
    case IF_EQUAL: branch(u, HILO_EQUAL, b, c, now.a); break;
    case IF_UNEQUAL: branch(u, HILO_NOT_EQUAL, b, c, now.a); break;
    case IF_LESS: branch(u, HILO_LESS, b, c, now.a); break;
    case NATIVE: CALL(f, "set", m, a, call_native(u, &natives[now.constant], b)); break;
    case REMAINDER:
    case HALT: hilo_return_void(f); return;
    }
    go_on_at(u, pc + 1);
}

static translation *translate(const translator *self, uint32_t entry)
{
    unit u = {.module = hilo_module_create(self->context, NULL), .program = self->program};
    hilo_use_helpers(u.module, self->helpers);
    u.f = hilo_function_create(u.module, "run", hilo_signature(u.module, HILO_VOID, LIST(hilo_type, HILO_POINTER)), 0);
    u.m = hilo_parameter(u.f, 0);
    hilo_jump(u.f, block_at(&u, entry));
    for (size_t i = 0; i < u.pending_count; i++) {
        hilo_enter(u.f, u.blocks[u.pending[i]]);
        translate_instruction(&u, u.pending[i]);
    }
    hilo_code *code = hilo_jit_compile(self->jit, u.module);
    hilo_module_destroy(u.module);
    if (!code) {
        printf("%s: interpreting from %u, after this: %s\n", self->program->name, entry, hilo_error(self->context));
        hilo_clear_error(self->context);
    }
    return (translation *)hilo_code_function(code, "run");
}

/* Knows only the first native function, so that the example can show a compilation that fails. */
static uint64_t resolve(void *user, const char *name)
{
    return strcmp(name, natives[0].name) == 0 ? (uintptr_t)natives[0].function : hilo_resolve_runtime(user, name);
}

translator *translator_create(const program *program)
{
    translator *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->program = program;
    self->context = hilo_context_create(NULL);
    self->jit = hilo_jit_create(self->context, resolve, NULL, 0);
    self->helpers = build_helpers(self->context);
    return self;
}

translation *translator_find(translator *self, uint32_t pc)
{
    if (!self->was_tried[pc])
        self->entries[pc] = translate(self, pc);
    self->was_tried[pc] = true;
    return self->entries[pc];
}

void translator_destroy(translator *self)
{
    if (self)
        hilo_context_destroy(self->context);
    free(self);
}
