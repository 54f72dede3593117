/* Gives each function its offset, and adds veneers for the near calls whose callees are out of range.  A veneer is a
 * trampoline between two functions.
 *
 * Veneers are chosen on the layout without them, for a range somewhat shorter than the real one.  If adding them then
 * pushes a branch out of its real range, the choice starts again with a shorter range.  Calls are visited in the order
 * of their addresses, and a veneer is put as far from its first caller as it can be, so that later callers can share
 * it. */
#include "emit/assembly/assembly.h"
#include "mach/compressed.h"

enum {
    BRANCH_RANGE = 1 << 17,
    FIRST_MARGIN = 4 << 10,
    ASSEMBLY_MARGIN = 16 << 10, /* inline assembly in other sections may add code to this one */
    SHORTEST_REACH = 8 << 10,
    INSTRUCTION_SIZE = 4,
};

typedef enum veneer_kind {
    VENEER_BRANCH,
    VENEER_COMPACT,  /* release 6's bc */
    VENEER_JUMP,     /* code that is not PIC */
    VENEER_T9,       /* the caller has loaded the address */
    VENEER_GOT,      /* the caller has $gp */
    VENEER_RELATIVE, /* needs nothing */
    VENEER_MIPS16,   /* these two add a word of their own to its address */
    VENEER_MICROMIPS,
    VENEER_KIND_COUNT
} veneer_kind;

typedef struct veneer {
    veneer_kind kind;
    uint32_t callee, after; /* functions, by their number in the join */
    uint32_t next;          /* the next after the same function, or NONE */
    uint32_t label;
    uint64_t offset;
} veneer;

typedef struct placer {
    emit_join *join;
    index_vector plain; /* the functions of the plain text section */
    uint64_t *ends;     /* by section */
    uint32_t *latest;   /* by callee and kind: the last veneer made, or NONE */
    uint64_t reach;
} placer;

static bool has_load_delay(const target *target)
{
    return target->cpu->architecture == ARCH_MIPS1;
}

static unsigned veneer_size(const target *target, veneer_kind kind)
{
    static const uint8_t lengths[VENEER_KIND_COUNT] = {2, 1, 2, 2, 4, 7, 3, 4};
    return INSTRUCTION_SIZE * (lengths[kind] + (kind == VENEER_GOT && has_load_delay(target)));
}

static void lay_out(placer *self)
{
    emit_join *join = self->join;
    memset(self->ends, 0, join->stream.object->sections.count * sizeof *self->ends);
    FOR_EACH (placed_function, function, join->functions) {
        uint64_t *end = &self->ends[function->section];
        function->offset = align_up(*end, function->alignment) + emit_prefix_size(join, function->code);
        *end = function->offset + align_up(function->code->size, INSTRUCTION_SIZE);
        for (uint32_t i = function->veneers; i != NONE; i = join->veneers.items[i].next) {
            join->veneers.items[i].offset = *end;
            *end += veneer_size(join->target, join->veneers.items[i].kind);
        }
    }
}

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

static uint64_t entry_of(const emit_join *join, uint32_t function)
{
    return join->functions.items[function].offset + join->functions.items[function].code->near_entry;
}

static uint64_t end_of(const emit_join *join, uint32_t function)
{
    return join->functions.items[function].offset + join->functions.items[function].code->size;
}

/* The function after which a veneer lies furthest from `site` in one direction, but in reach; or else the nearest. */
static uint32_t furthest_gap(const placer *self, uint64_t site, bool forward)
{
    const uint32_t *plain = self->plain.items;
    uint64_t bound = forward ? site + self->reach : site - MIN(site, self->reach);
    uint32_t low = 0;
    for (uint32_t high = self->plain.count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (end_of(self->join, plain[middle]) < bound)
            low = middle + 1;
        else
            high = middle;
    }
    bool overshoots = end_of(self->join, plain[low]) > site + self->reach;
    if (low && overshoots && distance(end_of(self->join, plain[low - 1]), site) < end_of(self->join, plain[low]) - site)
        low--;
    return plain[low];
}

static veneer_kind long_kind(const target *target, const emit_near_call *call)
{
    if (call->type == RELOC_MIPS16_LO16 || call->type == RELOC_MICROMIPS_PC16_S1)
        return call->type == RELOC_MIPS16_LO16 ? VENEER_MIPS16 : VENEER_MICROMIPS;
    return target_has(target, HAS_RELEASE6) ? VENEER_COMPACT
           : !target->pic                   ? VENEER_JUMP
           : call->has_t9                   ? VENEER_T9
           : call->has_gp                   ? VENEER_GOT
                                            : VENEER_RELATIVE;
}

/* The veneer for a call that is out of reach. */
static uint32_t choose_veneer(placer *self, const emit_near_call *call, uint64_t site)
{
    emit_join *join = self->join;
    uint32_t callee = join->function_numbers[call->callee];
    uint32_t *latest = self->latest + (size_t)callee * VENEER_KIND_COUNT;
    veneer_kind kind = long_kind(join->target, call);
    const uint32_t known[] = {latest[VENEER_BRANCH], latest[kind]};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i] != NONE && distance(end_of(join, join->veneers.items[known[i]].after), site) <= self->reach)
            return known[i];
    }
    uint64_t entry = entry_of(join, callee);
    uint32_t after = furthest_gap(self, site, entry > site);
    if (kind != VENEER_COMPACT && kind < VENEER_MIPS16 && distance(end_of(join, after), entry) <= self->reach)
        kind = VENEER_BRANCH;
    else
        after = furthest_gap(self, site, true);
    placed_function *before = &join->functions.items[after];
    PUSH(join->arena, join->veneers, (veneer){.kind = kind, .callee = callee, .after = after, .next = before->veneers});
    return before->veneers = latest[kind] = join->veneers.count - 1;
}

/* For now a destination is a veneer, or NONE for the callee itself. */
static void choose_veneers(placer *self)
{
    emit_join *join = self->join;
    join->veneers.count = 0;
    FOR_EACH (placed_function, function, join->functions)
        function->veneers = NONE;
    lay_out(self);
    bool is_short = self->ends[join->text_section] <= self->reach;
    self->latest = is_short ? NULL : arena_indices(join->arena, (size_t)join->functions.count * VENEER_KIND_COUNT);
    FOR_EACH (placed_function, function, join->functions) {
        for (uint32_t i = 0; i < function->code->near_calls.count; i++) {
            const emit_near_call *call = &function->code->near_calls.items[i];
            uint64_t site = function->offset + call->offset;
            bool is_direct = is_short || call->type == RELOC_PC26_S2 ||
                             distance(entry_of(join, join->function_numbers[call->callee]), site) <= self->reach;
            function->destinations[i] = is_direct ? NONE : choose_veneer(self, call, site);
        }
    }
    if (join->veneers.count)
        lay_out(self);
}

/* The first function with a near call that does not arrive, or NONE. */
static uint32_t find_stranded(const emit_join *join, uint64_t reach)
{
    FOR_EACH (const placed_function, function, join->functions) {
        for (uint32_t i = 0; i < function->code->near_calls.count; i++) {
            const emit_near_call *call = &function->code->near_calls.items[i];
            uint64_t entry = entry_of(join, join->function_numbers[call->callee]);
            const veneer *veneer =
                function->destinations[i] == NONE ? NULL : &join->veneers.items[function->destinations[i]];
            uint64_t first_hop = distance(veneer ? veneer->offset : entry, function->offset + call->offset);
            if (first_hop > (call->type == RELOC_PC26_S2 ? reach << 10 : reach) ||
                (veneer && veneer->kind == VENEER_BRANCH && distance(veneer->offset, entry) > reach))
                return function->code->symbol;
        }
    }
    return NONE;
}

static void give_labels(emit_join *join)
{
    FOR_EACH (placed_function, function, join->functions)
        emit_label_function(join, function);
    for (uint32_t i = 0; i < join->veneers.count; i++) {
        veneer *veneer = &join->veneers.items[i];
        veneer->label = emit_owned_label(join, OWNED_VENEER, join->functions.items[veneer->callee].code->symbol, i);
        obj_symbol_at(join->stream.object, veneer->label)->value = veneer->offset;
    }
    FOR_EACH (placed_function, function, join->functions) {
        for (uint32_t i = 0; i < function->code->near_calls.count; i++) {
            uint32_t *destination = &function->destinations[i];
            *destination = *destination == NONE
                               ? emit_placed(join, function->code->near_calls.items[i].callee)->near_entry
                               : join->veneers.items[*destination].label;
        }
    }
}

/* Where a module mixes modes, all its calls are treated as having the shortest reach of any. */
static uint64_t shortest_reach(const emit_join *join)
{
    unsigned shortfall = 0;
    FOR_EACH (const placed_function, function, join->functions) {
        if (function->code->near_calls.count)
            shortfall =
                MAX(shortfall, mach_near_shortfall(join->plan->symbols[function->code->symbol].target->encoding));
    }
    return (BRANCH_RANGE >> shortfall) - 2 * INSTRUCTION_SIZE;
}

void emit_place_functions(emit_join *join)
{
    uint64_t real_reach = shortest_reach(join) - (join->has_statements ? ASSEMBLY_MARGIN : 0);
    placer self = {.join = join,
                   .ends = NEW_UNSET(join->arena, uint64_t, join->stream.object->sections.count),
                   .reach = real_reach - FIRST_MARGIN};
    for (uint32_t i = 0; i < join->functions.count; i++) {
        placed_function *function = &join->functions.items[i];
        function->destinations = NEW_UNSET(join->arena, uint32_t, function->code->near_calls.count);
        if (function->section == join->text_section)
            PUSH(join->arena, self.plain, i);
    }
    for (;; self.reach -= self.reach / 8) {
        choose_veneers(&self);
        uint32_t stranded = find_stranded(join, real_reach);
        if (stranded == NONE)
            break;
        if (self.reach < SHORTEST_REACH)
            ir_refuse(join->arena->guard, join->module, stranded, "a call is out of reach; try -function-sections");
    }
    give_labels(join);
    if (!join->stream.text && !join->stream.assembly) {
        for (uint32_t i = 0; i < join->stream.object->sections.count; i++) {
            if (self.ends[i])
                buffer_grow(&obj_section_at(join->stream.object, i)->data, (size_t)align_up(self.ends[i], 16));
        }
    }
}

static void put(stream *stream, isa_op op, int64_t a, int64_t b, int64_t c)
{
    stream->methods->instruction(stream, op, (int64_t[ISA_MAX_OPERANDS]){a, b, c}, NULL);
}

/* The symbolic operand's value is 0. */
static void put_symbolic(stream *stream, isa_op op, int64_t a, int64_t b, int64_t c, stream_value value)
{
    stream->methods->instruction(stream, op, (int64_t[ISA_MAX_OPERANDS]){a, b, c}, &value);
}

static void put_load_from_got(emit_join *join, uint32_t entry)
{
    stream *stream = &join->stream;
    bool has_pages = join->target->abi->has_got_pages;
    bool is_wide = abi_has_wide_pointers(join->target->abi);
    put_symbolic(stream, is_wide ? OP_LD : OP_LW, REG_T9, 0, REG_GP,
                 (stream_value){entry, NONE, 0, has_pages ? RELOC_GOT_PAGE : RELOC_GOT16});
    if (has_load_delay(join->target))
        put(stream, OP_NOP, 0, 0, 0);
    put_symbolic(stream, is_wide ? OP_DADDIU : OP_ADDIU, REG_T9, REG_T9, 0,
                 (stream_value){entry, NONE, 0, has_pages ? RELOC_GOT_OFST : RELOC_LO16});
}

/* For the streams that an assembler reads, this says what emit_veneer_frame says of an object. */
static void put_unwinding(emit_join *join, const placed_function *before, const char *directive)
{
    if (before->code->is_described && join->stream.text)
        buffer_text(join->stream.text, directive);
    else if (before->code->is_described && join->stream.assembly)
        asm_add_text(join->stream.assembly->as, join->module->file_name, directive, strlen(directive));
}

/* nal gives its own address plus 8 without disturbing the prediction of returns. */
static void put_relative_jump(emit_join *join, const veneer *veneer, uint32_t entry)
{
    enum { LINK_OFFSET = 3 * INSTRUCTION_SIZE };
    stream *stream = &join->stream;
    bool is_wide = abi_has_wide_pointers(join->target->abi);
    put(stream, OP_MOVE, REG_AT, REG_RA, 0);
    put_unwinding(join, &join->functions.items[veneer->after], "\t.cfi_register 31, 1\n");
    put(stream, OP_NAL, 0, 0, 0);
    put_symbolic(stream, OP_LUI, REG_T9, 0, 0, (stream_value){entry, veneer->label, -LINK_OFFSET, RELOC_HI16});
    put_symbolic(stream, OP_ADDIU, REG_T9, REG_T9, 0, (stream_value){entry, veneer->label, -LINK_OFFSET, RELOC_LO16});
    put(stream, is_wide ? OP_DADDU : OP_ADDU, REG_T9, REG_T9, REG_RA);
    put(stream, join->target->hazard_jumps ? OP_JR_HB : OP_JR, REG_T9, 0, 0);
    put(stream, OP_MOVE, REG_RA, REG_AT, 0);
    put_unwinding(join, &join->functions.items[veneer->after], "\t.cfi_restore 31\n");
}

/* The last word is the distance from itself to the callee, with the mode bit. */
static void put_compressed_veneer(emit_join *join, const veneer *veneer, uint32_t entry)
{
    stream *stream = &join->stream;
    bool is_mips16 = veneer->kind == VENEER_MIPS16;
    int64_t code_size = veneer_size(join->target, veneer->kind) - INSTRUCTION_SIZE;
    if (stream->text)
        buffer_text(stream->text, emit_mode_directive(is_mips16 ? ENCODING_MIPS16 : ENCODING_MICROMIPS));
    stream_define(stream, veneer->label);
    put(stream, is_mips16 ? OP_M16_ADDIU_FROM_PC : OP_MM_ADDIUPC, REG_V0, 0, code_size);
    put(stream, is_mips16 ? OP_M16_LW : OP_MM_LW16, REG_V1, 0, REG_V0);
    put(stream, is_mips16 ? OP_M16_ADDU : OP_MM_ADDU16, REG_V0, REG_V0, REG_V1);
    put(stream, is_mips16 ? OP_M16_JRC : OP_MM_JRC, REG_V0, 0, 0);
    if (!is_mips16)
        put(stream, OP_MM_NOP16, 0, 0, 0);
    stream_put(stream, (stream_value){entry, veneer->label, 1 - code_size, RELOC_NONE}, INSTRUCTION_SIZE);
    if (stream->text)
        buffer_text(stream->text, is_mips16 ? "\t.set\tnomips16\n" : "\t.set\tnomicromips\n");
}

static void put_veneer(emit_join *join, const veneer *veneer)
{
    stream *stream = &join->stream;
    uint32_t entry = join->functions.items[veneer->callee].near_entry;
    if (veneer->kind >= VENEER_MIPS16) {
        put_compressed_veneer(join, veneer, entry);
        return;
    }
    stream_define(stream, veneer->label);
    switch (veneer->kind) {
    case VENEER_COMPACT: put_symbolic(stream, OP_BC, 0, 0, 0, (stream_value){entry, NONE, 0, RELOC_PC26_S2}); return;
    case VENEER_RELATIVE: put_relative_jump(join, veneer, entry); return;
    case VENEER_BRANCH: put_symbolic(stream, OP_B, 0, 0, 0, (stream_value){entry, NONE, 0, RELOC_PC16}); break;
    case VENEER_JUMP: put_symbolic(stream, OP_J, 0, 0, 0, (stream_value){entry, NONE, 0, RELOC_26}); break;
    default:
        if (veneer->kind == VENEER_GOT)
            put_load_from_got(join, entry);
        put(stream, join->target->hazard_jumps ? OP_JR_HB : OP_JR, REG_T9, 0, 0);
    }
    put(stream, OP_NOP, 0, 0, 0);
}

/* A signal may arrive in a veneer, so veneers are described to the unwinder if the function before them is.  They have
 * no frame, and only the longest kind moves the return address, to $at. */
mc_frame emit_veneer_frame(emit_join *join, const placed_function *before)
{
    VECTOR(mc_cfi) operations = {0};
    uint32_t size = 0;
    for (uint32_t i = before->veneers; i != NONE; i = join->veneers.items[i].next) {
        veneer_kind kind = join->veneers.items[i].kind;
        if (kind == VENEER_RELATIVE)
            PUSH(join->arena, operations, (mc_cfi){size + INSTRUCTION_SIZE, CFI_REGISTER, REG_RA, REG_AT});
        size += veneer_size(join->target, kind);
        if (kind == VENEER_RELATIVE)
            PUSH(join->arena, operations, (mc_cfi){size, CFI_RESTORE, REG_RA, 0});
    }
    return (mc_frame){.section = before->section,
                      .start = join->veneers.items[before->veneers].offset,
                      .size = size,
                      .operations = operations.items,
                      .operation_count = operations.count};
}

void emit_veneers(emit_join *join, const placed_function *before)
{
    if (before->veneers == NONE)
        return;
    buffer *text = join->stream.text;
    stream_align(&join->stream, INSTRUCTION_SIZE);
    if (text)
        buffer_text(text, "\t.set\tpush\n\t.set\tnoreorder\n\t.set\tnomacro\n\t.set\tnoat\n");
    put_unwinding(join, before, "\t.cfi_startproc\n");
    for (uint32_t i = before->veneers; i != NONE; i = join->veneers.items[i].next)
        put_veneer(join, &join->veneers.items[i]);
    put_unwinding(join, before, "\t.cfi_endproc\n");
    if (text)
        buffer_text(text, "\t.set\tpop\n\n");
}
