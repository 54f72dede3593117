/* Emits the stream of instructions.  Under `.set reorder` it pads hazards with nops and fills each delay slot, with the
 * instruction before the branch where that is safe. */
#include "asm/instructions/build.h"
#include "asm/instructions/lines.h"

typedef enum slot_filling { FILL_NOTHING, FILL_WITH_NOP, FILL_FROM_ABOVE, FILL_BY_COMPACT_FORM } slot_filling;

static void remember(assembler *as, const asm_insn *insn)
{
    as->newest = (as->newest + HISTORY_SIZE - 1) % HISTORY_SIZE;
    as->history[as->newest] = *insn;
}

static void copy_history(assembler *as, asm_insn history[HISTORY_SIZE])
{
    for (unsigned age = 0; age < HISTORY_SIZE; age++)
        history[age] = *asm_recent(as, age);
}

static void forget_history(assembler *as)
{
    as->spare_nops.fragment = NULL;
    as->labels.count = 0;
    for (unsigned age = 0; age < HISTORY_SIZE && !asm_recent(as, age)->unknown; age++)
        *asm_recent(as, age) = (asm_insn){.unknown = true};
}

void asm_store_instruction(uint8_t *place, uint32_t bits, unsigned size, encoding encoding, bool big_endian)
{
    if (size == 2)
        store_integer(place, bits, 2, big_endian);
    else if (big_endian)
        store_integer(place, bits, 4, true);
    else
        store_integer(place, encoding == ENCODING_STANDARD ? bits : bits << 16 | bits >> 16, 4, false);
}

static inline void put(assembler *as, const asm_insn *insn)
{
    asm_store_instruction(buffer_extend(&as->chain->bytes, insn->size), insn->bits, insn->size, as->encoding,
                          as->options.big_endian);
}

static asm_insn nop_for(const assembler *as, uint32_t effects_before)
{
    asm_insn nop = {.op = OP_NOP, .size = 4, .fixup = NONE};
    if (as->encoding == ENCODING_STANDARD && as->options.workarounds & WORKAROUND_LOONGSON2F_NOP)
        nop.bits = LOONGSON2F_NOP;
    else if (as->encoding == ENCODING_MIPS16)
        nop = (asm_insn){.op = OP_NOP, .size = 2, .bits = MIPS16_NOP, .fixup = NONE};
    else if (as->encoding == ENCODING_MICROMIPS && !as->mode.insn32 && !(effects_before & ISA_LONG_SLOT))
        nop = (asm_insn){.op = OP_NOP, .size = 2, .bits = MICROMIPS_SHORT_NOP, .fixup = NONE};
    return nop;
}

void asm_mark_labels(assembler *as)
{
    if (as->encoding != ENCODING_STANDARD) {
        asm_count_steps(as, as->labels.count);
        FOR_EACH (asm_symbol_pointer, label, as->labels)
            (*label)->encoding = (uint8_t)as->encoding;
    }
}

void asm_move_labels(assembler *as)
{
    asm_place place = asm_current_place(as);
    FOR_EACH (asm_symbol_pointer, label, as->labels) {
        if ((*label)->kind == KIND_LABEL && (*label)->fragment->chain == as->chain) {
            (*label)->fragment = place.fragment;
            (*label)->value = place.offset;
        } else if (as->chain->is_absolute) {
            (*label)->value = (int64_t)asm_place_address(place);
        }
    }
}

void asm_choose_nops(assembler *as)
{
    as->chain->nops.encoding = (uint8_t)as->encoding;
    as->chain->nops.insn32 = as->mode.insn32;
    as->chain->nops.avoids_zero = as->options.workarounds & WORKAROUND_LOONGSON2F_NOP;
}

static void put_nops(assembler *as, unsigned count)
{
    asm_insn nop = nop_for(as, 0);
    for (unsigned i = 0; i < count; i++)
        put(as, &nop);
    if (count)
        asm_move_labels(as);
}

/* Puts nops into the history, behind the newest `age` instructions. */
static void remember_nops(assembler *as, unsigned age, unsigned count)
{
    for (asm_insn nop = nop_for(as, 0); count; count--) {
        remember(as, &nop);
        for (unsigned i = 0; i < age; i++)
            *asm_recent(as, i) = *asm_recent(as, i + 1);
        *asm_recent(as, age) = nop;
    }
}

static unsigned nops_needed(assembler *as, unsigned ignored, const asm_insn *next)
{
    if (!as->hazards || asm_recent(as, 0)->unknown)
        return 0;
    asm_insn history[HISTORY_SIZE];
    copy_history(as, history);
    return (next ? asm_nops_needed_at_targets : asm_nops_needed)(as, history, ignored, next);
}

void asm_pad_hazards(assembler *as)
{
    if (!as->hazards || as->mode.no_reorder)
        return;
    unsigned count = nops_needed(as, 0, NULL);
    put_nops(as, count);
    remember_nops(as, 0, count);
}

void asm_end_code(assembler *as)
{
    asm_pad_hazards(as);
    forget_history(as);
}

void asm_begin_noreorder(assembler *as)
{
    if (!as->mode.no_reorder) {
        for (unsigned i = 0; i < HISTORY_SIZE; i++)
            as->history[i].movable = false;
        unsigned count = nops_needed(as, 0, NULL);
        put_nops(as, count);
        if (count && as->options.optimization) {
            as->spare_nops = (asm_spare_nops){asm_end_fragment(as, TAIL_NONE, asm_number(0)), count, 0, 0};
            asm_move_labels(as);
        }
        asm_mark_labels(as);
        as->labels.count = 0;
    }
    as->mode.no_reorder++;
    as->used_noreorder = true;
}

static void settle_spare_nops(assembler *as)
{
    asm_spare_nops *spare = &as->spare_nops;
    spare->fragment->size -= (spare->held - spare->required) * nop_for(as, 0).size;
    spare->fragment = NULL;
    remember_nops(as, spare->since, spare->required);
}

void asm_end_noreorder(assembler *as)
{
    if (!--as->mode.no_reorder && as->spare_nops.fragment)
        settle_spare_nops(as);
}

/* Lets an instruction take the place of one of the spare nops, unless it needs them all. */
static void use_spare_nop(assembler *as, const asm_insn *insn)
{
    asm_spare_nops *spare = &as->spare_nops;
    spare->required = MIN(MAX(spare->required, nops_needed(as, spare->since, insn)), spare->held);
    if (spare->held == spare->required) {
        settle_spare_nops(as);
        return;
    }
    spare->fragment->size -= nop_for(as, 0).size;
    spare->held--;
    spare->since++;
}

static void pad_before(assembler *as, const asm_insn *insn)
{
    if (!as->mode.no_reorder) {
        unsigned count = nops_needed(as, 0, as->options.optimization ? insn : NULL);
        put_nops(as, count);
        remember_nops(as, 0, count);
    } else if (as->spare_nops.fragment) {
        use_spare_nop(as, insn);
    }
}

/* The row without a delay slot that does the work of a compressed jump or branch, if there is one. */
static bool find_compact_form(assembler *as, const asm_instance *instance, asm_instance *compact)
{
    static const char forms[][2][8] = {{"jr", "jrc"},     {"j", "jrc"},     {"jalr", "jalrc"},
                                       {"jal", "jalrc"},  {"b", "beqzc"},   {"beqz", "beqzc"},
                                       {"bnez", "bnezc"}, {"beq", "beqzc"}, {"bne", "bnezc"}};
    const char *name = NULL;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        name = asm_is_named(instance->op, forms[i][0]) ? forms[i][1] : name;
    if (!name)
        return false;
    unsigned count = isa_operand_count(instance->op);
    bool is_short = isa_size(instance->op) == 2;
    const int64_t *values = instance->values;
    if (name[0] == 'j') {
        if (!is_short || (as->encoding == ENCODING_MICROMIPS && isa_has(instance->op, ISA_CALLS)))
            return false;
        return asm_find_form(as, name, &values[count - 1], 1, true, compact);
    }
    if ((is_short && as->forced_size) || (count == 3 && values[0] && values[1]))
        return false;
    int64_t operands[] = {count == 1 ? REG_ZERO : count == 2 ? values[0] : values[0] | values[1], values[count - 1]};
    if (!asm_find_form(as, name, operands, 2, false, compact))
        return false;
    compact->symbolic = instance->symbolic;
    compact->symbolic_index = 1;
    compact->was_short = is_short;
    return true;
}

static slot_filling choose_filling(assembler *as, const asm_instance *instance, const asm_insn *insn,
                                   asm_instance *compact)
{
    if (!(insn->effects & ISA_DELAY_SLOT) || as->mode.no_reorder || asm_alternative(as) == 2)
        return FILL_NOTHING;
    asm_insn history[HISTORY_SIZE];
    copy_history(as, history);
    if (asm_may_fill_slot(as, history, insn, instance->symbolic))
        return FILL_FROM_ABOVE;
    if (as->encoding != ENCODING_STANDARD && find_compact_form(as, instance, compact))
        return FILL_BY_COMPACT_FORM;
    return FILL_WITH_NOP;
}

/* The kind of tail that an instruction with a symbolic operand needs, since its size depends on the layout. */
static asm_tail elastic_tail(const assembler *as, const asm_instance *instance, bool *may_jump)
{
    const isa_row *row = &isa_rows[instance->op];
    if (instance->symbolic->types[0])
        return TAIL_NONE;
    if (as->encoding == ENCODING_MIPS16)
        return row->form & (ISA_EXTENDABLE | ISA_EXTENDED) ? TAIL_MIPS16 : TAIL_NONE;
    if (isa_operand_at(instance->op, instance->symbolic_index)->type != ISA_BRANCH)
        return TAIL_NONE;
    /* The branches of DSP and MIPS-3D have no opposites. */
    *may_jump = as->options.relax_branches && !as->mode.no_macros && (as->mode.at || !as->options.pic) &&
                !(row->features & (ASE_DSP | ASE_DSPR3 | ASE_MIPS3D));
    if (as->encoding == ENCODING_STANDARD)
        return *may_jump && row->effects & ISA_DELAY_SLOT ? TAIL_BRANCH : TAIL_NONE;
    return !as->forced_size && (*may_jump || instance->was_short || row->form & ISA_HALFWORD) ? TAIL_MICROMIPS_BRANCH
                                                                                              : TAIL_NONE;
}

/* Writes an instruction that has a symbolic operand.  Returns whether it takes care of the nop in its own slot. */
static bool put_symbolic(assembler *as, const asm_instance *instance, asm_insn *insn, bool needs_nop)
{
    bool may_jump = false;
    asm_tail tail = elastic_tail(as, instance, &may_jump);
    if (tail == TAIL_NONE) {
        asm_add_operand_fixup(as, instance, insn);
        put(as, insn);
        return false;
    }
    const asm_insn *before = asm_recent(as, 0);
    asm_elastic *elastic = &asm_end_fragment(as, tail, instance->symbolic->value)->elastic;
    *elastic = (asm_elastic){.bits = insn->bits,
                             .op = insn->op,
                             .at = as->mode.at,
                             .forced_size = (uint8_t)as->forced_size,
                             .pic = as->options.pic,
                             .insn32 = as->mode.insn32,
                             .sym32 = !asm_has_wide_symbols(as),
                             .has_lui = as->machine & ASE_MIPS16E2,
                             .load_delays = as->hazards & HAZARD_LOAD,
                             .no_macros = as->mode.no_macros,
                             .may_jump = may_jump,
                             .always_taken = insn->effects & ISA_JUMPS || (instance->was_short && !insn->gpr_reads),
                             .owns_slot = needs_nop && tail == TAIL_MICROMIPS_BRANCH,
                             .in_slot_of = before->effects & ISA_DELAY_SLOT ? before->size : 0};
    insn->movable = false;
    return elastic->owns_slot;
}

/* Writes a branch in the place of the last instruction, and then that one again. */
static void swap_with_last(assembler *as, const asm_instance *instance, asm_insn *insn)
{
    asm_insn moved = *asm_recent(as, 0);
    as->chain->bytes.size -= moved.size;
    as->newest = (as->newest + 1) % HISTORY_SIZE;
    *asm_recent(as, HISTORY_SIZE - 1) = (asm_insn){.unknown = true};
    if (instance->symbolic)
        put_symbolic(as, instance, insn, false);
    else
        put(as, insn);
    if (moved.fixup != NONE) {
        asm_place place = asm_current_place(as);
        as->chain->fixups.items[moved.fixup].fragment = place.fragment;
        as->chain->fixups.items[moved.fixup].offset = place.offset;
    }
    put(as, &moved);
    moved.movable = false;
    remember(as, insn);
    remember(as, &moved);
}

static void put_with_slot(assembler *as, const asm_instance *instance, asm_insn *insn, slot_filling filling)
{
    if (filling == FILL_FROM_ABOVE) {
        swap_with_last(as, instance, insn);
        return;
    }
    bool needs_nop = filling == FILL_WITH_NOP;
    bool has_nop = false;
    if (instance->symbolic)
        has_nop = put_symbolic(as, instance, insn, needs_nop);
    else
        put(as, insn);
    remember(as, insn);
    if (needs_nop) {
        asm_insn nop = nop_for(as, insn->effects);
        if (!has_nop)
            put(as, &nop);
        remember(as, &nop);
    }
}

static void note_compressed(assembler *as, const asm_insn *insn)
{
    as->used_gprs |= insn->op == OP_M16_NOP ? 1U << 16 : 0; /* it moves that to $0 */
    as->used_mips16 |= as->encoding == ENCODING_MIPS16;
    as->used_micromips |= as->encoding == ENCODING_MICROMIPS;
    unsigned wanted =
        as->encoding == ENCODING_MIPS16 && asm_recent(as, 0)->effects & ISA_DELAY_SLOT ? 2 : asm_slot_size(as);
    if (wanted && wanted != insn->size && !asm_alternative(as))
        asm_warn(as, asm_here(as), "this delay slot needs an instruction of %u bits", 8 * wanted);
}

static inline void finish_instruction(assembler *as)
{
    as->labels.count = 0;
    uint32_t before = asm_recent(as, 1)->effects;
    uint32_t last = asm_recent(as, 0)->effects;
    if ((before & ISA_JUMPS && before & ISA_DELAY_SLOT) || (last & ISA_JUMPS && !(last & ISA_DELAY_SLOT)))
        forget_history(as);
    if (as->label_after_next) {
        asm_place_symbol(as, as->label_after_next);
        as->label_after_next = NULL;
    }
}

static void emit_described(assembler *as, const asm_instance *instance, asm_insn *insn)
{
    if (as->hazards && asm_alternative(as) != 2)
        pad_before(as, insn);
    asm_instance compact;
    slot_filling filling = choose_filling(as, instance, insn, &compact);
    if (filling == FILL_BY_COMPACT_FORM)
        asm_encode(as, instance = &compact, insn);
    if (as->lines)
        asm_note_instruction(as, filling == FILL_FROM_ABOVE ? asm_recent(as, 0)->size : 0);
    asm_choose_nops(as);
    if (asm_alternative(as) == 1) /* a choice starts after any nops before its first instruction */
        as->expansion->starts[0] = MIN(as->expansion->starts[0], as->chain->bytes.size);
    put_with_slot(as, instance, insn, filling);
    as->used_gprs |= insn->gpr_reads | insn->gpr_writes;
    as->used_fprs |= insn->fpr_reads | insn->fpr_writes;
    finish_instruction(as);
}

void asm_emit(assembler *as, const asm_instance *given)
{
    asm_instance changed;
    const asm_instance *instance = given;
    bool has_number = given->symbolic && !given->symbolic->value.symbol;
    if (has_number || as->options.workarounds) {
        changed = *given;
        instance = &changed;
        if (has_number)
            asm_fold_number(as, &changed);
        if (as->options.workarounds && as->encoding == ENCODING_STANDARD)
            asm_work_around(as, &changed);
    }
    asm_insn *insn = &as->latest;
    asm_encode(as, instance, insn);
    if (as->encoding != ENCODING_STANDARD)
        note_compressed(as, insn);
    else if (insn->op == OP_NOP)
        insn->bits = nop_for(as, 0).bits;
    as->text_is_enough &= !given->symbolic;
    emit_described(as, instance, insn);
}

void asm_emit_again(assembler *as, const asm_insn *earlier)
{
    static const asm_instance without_symbol;
    asm_insn insn = *earlier;
    insn.movable = !as->mode.no_reorder;
    insn.unordered = as->mode.no_reorder;
    if (!as->mode.no_reorder || as->hazards || as->lines) {
        emit_described(as, &without_symbol, &insn);
        return;
    }
    /* What is left of that for a compiler's code. */
    as->chain->nops.encoding = ENCODING_STANDARD;
    put(as, &insn);
    remember(as, &insn);
    finish_instruction(as);
}
