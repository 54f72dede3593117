/* On MIPS: translates a small bytecode a block at a time, as an emulator would.
 *
 * The guest's state and accumulator are pinned to registers.  A block first returns to the dispatcher, which then
 * chains it to its successor.  An event check on backward branches brings control back when the time slice is spent,
 * and each block counts its runs. */
#include <hilo/jit.h>

#include <stddef.h>
#include <stdio.h>

typedef enum opcode { SET, LOAD, STORE, ADD, ADD_CELL, JUMP_IF_NOT_ZERO, JUMP_TO_CELL, HALT } opcode;

typedef struct instruction {
    opcode opcode;
    int32_t operand;
} instruction;

enum { COUNT, SUM, LINK, CELL_COUNT };
enum { ROUNDS = 10000, LOOP = 4, FINISH = 12, TIME_SLICE = 1000 };

/* Sums the numbers up to ROUNDS. */
static const instruction program[] = {
    {SET, ROUNDS},
    {STORE, COUNT},
    {SET, FINISH},
    {STORE, LINK},
    [LOOP] = {LOAD, SUM},
    {ADD_CELL, COUNT},
    {STORE, SUM},
    {LOAD, COUNT},
    {ADD, -1},
    {STORE, COUNT},
    {JUMP_IF_NOT_ZERO, LOOP},
    {JUMP_TO_CELL, LINK},
    [FINISH] = {LOAD, SUM},
    {HALT, 0},
};

enum { LENGTH = sizeof program / sizeof program[0] };

typedef struct guest {
    int32_t accumulator, pc, fuel;
    int32_t cells[CELL_COUNT];
    hilo_entry *entries[LENGTH]; /* where an indirect jump to each address goes */
} guest;

/* What a block returns.  Direct exits follow, two for each block. */
enum { HALTED, OUT_OF_FUEL, NOT_TRANSLATED, FIRST_EXIT };

typedef struct translation {
    hilo_code *code;
    hilo_exit exits[2];
    uint64_t runs;
} translation;

typedef struct translator {
    hilo_context *context;
    hilo_options *options;
    hilo_jit *jit;
    translation blocks[LENGTH];
} translator;

/* A function under construction, with the pinned registers. */
typedef struct block_builder {
    hilo_module *module;
    hilo_function *f;
    hilo_variable state, accumulator;
} block_builder;

static block_builder start(const translator *self, const char *name, const hilo_type *parameters, size_t count)
{
    block_builder b = {.module = hilo_module_create(self->context, self->options)};
    b.f = hilo_function_create(b.module, name, hilo_signature(b.module, HILO_I32, parameters, count), 0);
    b.state = hilo_pin(b.f, HILO_POINTER, "s7");
    b.accumulator = hilo_pin(b.f, HILO_I32, "s6");
    return b;
}

static hilo_code *finish(const translator *self, block_builder b)
{
    hilo_code *code = hilo_jit_compile(self->jit, b.module);
    hilo_module_destroy(b.module);
    return code;
}

static hilo_value field(block_builder b, size_t offset)
{
    return hilo_offset(b.f, hilo_get(b.f, b.state), (int32_t)offset);
}

static hilo_value cell(block_builder b, int32_t index)
{
    return field(b, offsetof(guest, cells) + (size_t)index * sizeof(int32_t));
}

/* int32_t enter(guest *, hilo_entry *block): runs blocks with the registers pinned, and gives C its own back. */
static hilo_code *build_entry(const translator *self)
{
    block_builder b = start(self, "enter", (hilo_type[]){HILO_POINTER, HILO_POINTER}, 2);
    hilo_type word = hilo_register_type(b.module);
    const hilo_variable whole[] = {hilo_pin(b.f, word, "s7"), hilo_pin(b.f, word, "s6")};
    const hilo_value saved[] = {hilo_get(b.f, whole[0]), hilo_get(b.f, whole[1])};
    hilo_set(b.f, b.state, hilo_parameter(b.f, 0));
    hilo_set(b.f, b.accumulator, hilo_load(b.f, HILO_I32, field(b, offsetof(guest, accumulator)), 0));
    hilo_value result = hilo_call(b.f, hilo_signature(b.module, HILO_I32, NULL, 0), hilo_parameter(b.f, 1), NULL, 0);
    hilo_store(b.f, field(b, offsetof(guest, accumulator)), hilo_get(b.f, b.accumulator), 0);
    hilo_set(b.f, whole[0], saved[0]);
    hilo_set(b.f, whole[1], saved[1]);
    hilo_return(b.f, result);
    return finish(self, b);
}

static void translate_branch(block_builder b, translation *block, int32_t start_pc, const int32_t targets[2])
{
    const hilo_block ways[] = {hilo_block_create(b.f), hilo_block_create(b.f)};
    hilo_branch(b.f, hilo_convert(b.f, HILO_BOOL, hilo_get(b.f, b.accumulator)), ways[0], ways[1]);
    for (int32_t i = 0; i < 2; i++) {
        hilo_enter(b.f, ways[i]);
        hilo_store(b.f, field(b, offsetof(guest, pc)), hilo_integer(b.f, HILO_I32, targets[i]), 0);
        block->exits[i] = hilo_direct_exit(b.f, NULL, 0, FIRST_EXIT + 2 * start_pc + i);
    }
}

static void translate_indirect_jump(block_builder b, hilo_value pc)
{
    hilo_store(b.f, field(b, offsetof(guest, pc)), pc, 0);
    hilo_value entry = hilo_element(b.f, HILO_POINTER, field(b, offsetof(guest, entries)), pc);
    hilo_tail_call(b.f, hilo_load(b.f, HILO_POINTER, entry, 0), NULL, 0);
}

/* Returns whether the block goes on. */
static bool translate_instruction(block_builder b, translation *block, int32_t start_pc, int32_t pc)
{
    hilo_function *f = b.f;
    instruction now = program[pc];
    bool reads_cell = now.opcode == LOAD || now.opcode == ADD_CELL || now.opcode == JUMP_TO_CELL;
    hilo_value operand =
        reads_cell ? hilo_load(f, HILO_I32, cell(b, now.operand), 0) : hilo_integer(f, HILO_I32, now.operand);
    switch (now.opcode) {
    case SET:
    case LOAD: hilo_set(f, b.accumulator, operand); break;
    case ADD:
    case ADD_CELL: hilo_set(f, b.accumulator, hilo_binary(f, HILO_ADD, hilo_get(f, b.accumulator), operand)); break;
    case STORE: hilo_store(f, cell(b, now.operand), hilo_get(f, b.accumulator), 0); break;
    case JUMP_IF_NOT_ZERO: translate_branch(b, block, start_pc, (int32_t[]){now.operand, pc + 1}); break;
    case JUMP_TO_CELL: translate_indirect_jump(b, operand); break;
    case HALT: hilo_return(f, hilo_integer(f, HILO_I32, HALTED)); break;
    }
    return now.opcode < JUMP_IF_NOT_ZERO;
}

static translation *translate(translator *self, guest *guest, int32_t start_pc)
{
    translation *block = &self->blocks[start_pc];
    if (block->code)
        return block;
    block_builder b = start(self, "block", NULL, 0);
    hilo_event_check(b.f, "checked", b.state, offsetof(struct guest, fuel), OUT_OF_FUEL);
    hilo_counter counter = hilo_count(b.f);
    for (int32_t pc = start_pc; translate_instruction(b, block, start_pc, pc);)
        pc++;
    block->code = finish(self, b);
    hilo_place_counter(block->code, counter, (uintptr_t)&block->runs);
    guest->entries[start_pc] = hilo_code_function(block->code, "checked");
    return block;
}

static int32_t not_translated(void)
{
    return NOT_TRANSLATED;
}

/* Returns how often the dispatcher had control. */
static int dispatch(translator *self, guest *guest)
{
    int32_t (*enter)(struct guest *, hilo_entry *) =
        (int32_t (*)(struct guest *, hilo_entry *))hilo_code_function(build_entry(self), "enter");
    int visits = 0;
    for (int32_t reason = NOT_TRANSLATED; reason != HALTED; visits++) {
        const translation *next = translate(self, guest, guest->pc);
        if (reason == OUT_OF_FUEL)
            guest->fuel = TIME_SLICE;
        if (reason >= FIRST_EXIT) {
            /* Only a backward branch can close a loop, so a forward one may skip the check. */
            int32_t from = (reason - FIRST_EXIT) / 2;
            uint64_t target = hilo_code_address(next->code, guest->pc <= from ? "checked" : "block");
            hilo_chain(self->blocks[from].code, self->blocks[from].exits[(reason - FIRST_EXIT) % 2], target);
        }
        if (hilo_error(self->context))
            break;
        reason = enter(guest, hilo_code_function(next->code, "block"));
    }
    return visits;
}

int main(void)
{
    translator self = {.context = hilo_context_create(NULL)};
    if (!self.context)
        return 1;
    self.options = hilo_options_create(self.context);
    hilo_options_set(self.options, "-ffixed-s6");
    hilo_options_set(self.options, "-ffixed-s7");
    self.jit = hilo_jit_create(self.context, NULL, NULL, 0);
    guest guest = {.fuel = TIME_SLICE};
    for (size_t pc = 0; pc < LENGTH; pc++)
        guest.entries[pc] = (hilo_entry *)not_translated;

    int visits = dispatch(&self, &guest);
    if (hilo_error(self.context))
        fprintf(stderr, "%s\n", hilo_error(self.context));
    uint64_t runs = self.blocks[LOOP].runs;
    printf("sum %d; the loop ran %llu times, and the dispatcher %d\n", guest.accumulator, (unsigned long long)runs,
           visits);
    hilo_context_destroy(self.context);
    return !(guest.accumulator == ROUNDS * (ROUNDS + 1) / 2 && runs == ROUNDS - 1 && visits > ROUNDS / TIME_SLICE &&
             visits < 2 * ROUNDS / TIME_SLICE);
}
