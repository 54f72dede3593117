/* Works around the faults of particular processors, as their -mfix flags ask. */
#include "asm/instructions/build.h"

enum { REG_K0 = 26, REG_K1 = 27 };

static bool has_prefix(const asm_insn *insn, const char *prefix)
{
    return starts_with(isa_rows[insn->op].mnemonic, prefix);
}

static bool has_workaround(const assembler *as, asm_workaround workaround)
{
    return as->options.workarounds & workaround;
}

static bool reads_hi_lo(const asm_insn *insn)
{
    return insn->effects & (ISA_USE_HI | ISA_USE_LO) && !(insn->effects & (ISA_DEF_HI | ISA_DEF_LO));
}

static bool returns_from_exception(const asm_insn *insn)
{
    return asm_is_named(insn->op, "eret") || asm_is_named(insn->op, "deret");
}

typedef enum vr4120_class {
    VR_MACC = 1,
    VR_DMACC = 2,
    VR_MULT = 4,
    VR_DMULT = 8,
    VR_DIV = 16,
    VR_MOVE_TO = 32
} vr4120_class;

static unsigned vr4120_class_of(const asm_insn *insn)
{
    static const struct {
        const char *prefix;
        vr4120_class class;
    } classes[] = {{"macc", VR_MACC}, {"dmacc", VR_DMACC}, {"mult", VR_MULT},    {"dmult", VR_DMULT},
                   {"div", VR_DIV},   {"ddiv", VR_DIV},    {"mtlo", VR_MOVE_TO}, {"mthi", VR_MOVE_TO}};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (has_prefix(insn, classes[i].prefix))
            return classes[i].class;
    }
    return 0;
}

/* The classes that must not come straight after one. */
static unsigned vr4120_conflicts(unsigned class)
{
    switch (class) {
    case VR_MACC: return VR_DIV | VR_MULT | VR_DMULT | VR_MOVE_TO;
    case VR_DMACC: return VR_DIV | VR_MULT | VR_DMULT | VR_MOVE_TO | VR_DMACC;
    case VR_DMULT: return VR_DMULT | VR_DMACC | VR_MACC;
    case VR_DIV: return VR_MACC | VR_DMACC;
    default: return 0;
    }
}

unsigned asm_errata_gap(const assembler *as, const asm_insn *first, const asm_insn *second)
{
    if (has_workaround(as, WORKAROUND_RM7000_HI_LO) && reads_hi_lo(first) &&
        (!second || second->gpr_reads & first->gpr_writes))
        return 2;
    if (has_workaround(as, WORKAROUND_24K) && returns_from_exception(first) &&
        (!second || returns_from_exception(second) || second->effects & ISA_DELAY_SLOT))
        return 1;
    if (has_workaround(as, WORKAROUND_RM7000_MULTIPLY) && has_prefix(first, "dmult") &&
        (!second || second->effects & ISA_LOADS))
        return 3;
    if (has_workaround(as, WORKAROUND_VR4120))
        return (vr4120_conflicts(vr4120_class_of(first)) & (second ? vr4120_class_of(second) : UINT32_MAX)) != 0;
    return 0;
}

/* On the VR4130 a write of HI or LO may spoil a read up to four instructions before, unless its result was used. */
static unsigned vr4130_nops(const asm_insn *history, unsigned ignored, const asm_insn *next)
{
    enum { GAP = 4 };
    if (next && (!(next->effects & (ISA_DEF_HI | ISA_DEF_LO)) || vr4120_class_of(next) == VR_MOVE_TO))
        return 0;
    uint32_t used = next ? next->gpr_reads : 0;
    for (unsigned age = 0; age < GAP; used |= history[age++].gpr_reads) {
        if (reads_hi_lo(&history[age]))
            return used & history[age].gpr_writes || age < ignored ? 0 : GAP - age;
    }
    return 0;
}

typedef struct store {
    int offset;
    int alignment; /* of its address, that may be assumed */
} store;

static bool describe_store(const asm_insn *insn, store *store)
{
    static const struct {
        char mnemonic[6];
        uint8_t alignment;
    } sizes[] = {{"sh", 2},  {"sw", 4},   {"sc", 4},   {"swc1", 4}, {"swc2", 4},
                 {"s.s", 4}, {"sdc1", 8}, {"sdc2", 8}, {"s.d", 8}};
    const isa_operand *offset = isa_operand_at(insn->op, 1);
    if (insn->fixup != NONE || !(offset->flags & ISA_OFFSET) || offset->width != 16)
        return false;
    *store = (struct store){(int)sign_extend(insn->bits, 16), 1};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        store->alignment = asm_is_named(insn->op, sizes[i].mnemonic) ? sizes[i].alignment : store->alignment;
    return true;
}

static unsigned base_of(const asm_insn *insn)
{
    return insn->bits >> 21 & 31;
}

/* Whether three stores, sorted by offset, may go to three different doublewords of one 32-byte line. */
static bool may_hit_three_doublewords(store stores[3], bool on_stack)
{
    int origin = 0;
    int alignment = on_stack ? 8 : 1;
    for (int i = 0; i < 3 && !on_stack; i++) {
        if (stores[i].alignment > alignment || !i) {
            alignment = stores[i].alignment;
            origin = stores[i].offset;
        }
    }
    int at[3];
    for (int i = 0; i < 3; i++)
        at[i] = (stores[i].offset - origin) & -alignment;
    return at[0] != at[1] && at[1] != at[2] && at[2] - at[0] > 8 && at[2] - at[1] < 24 && at[1] - at[0] < 24 &&
           at[2] - at[0] < 32;
}

/* The 24K may lose data when three stores in a row go to different doublewords of a line that is being filled. */
static unsigned triple_store_nops(const asm_insn *history, unsigned ignored, const asm_insn *next)
{
    if (ignored >= 2 || (next && !(next->effects & ISA_STORES)) || !(history[0].effects & ISA_STORES))
        return 0;
    if (!next)
        return 1;
    if (!(history[1].effects & ISA_STORES))
        return 0;
    store stores[3];
    if (base_of(next) != base_of(&history[0]) || base_of(next) != base_of(&history[1]) ||
        !describe_store(next, &stores[0]) || !describe_store(&history[0], &stores[1]) ||
        !describe_store(&history[1], &stores[2]))
        return 1;
    for (int pass = 0; pass < 3; pass++) {
        store *pair = &stores[pass % 2];
        if (pair[0].offset > pair[1].offset) {
            store first = pair[0];
            pair[0] = pair[1];
            pair[1] = first;
        }
    }
    return may_hit_three_doublewords(stores, base_of(next) == REG_SP);
}

unsigned asm_errata_nops(const assembler *as, const asm_insn *history, unsigned ignored, const asm_insn *next)
{
    unsigned nops = has_workaround(as, WORKAROUND_VR4130) ? vr4130_nops(history, ignored, next) : 0;
    if (has_workaround(as, WORKAROUND_24K) && as->encoding == ENCODING_STANDARD)
        nops = MAX(nops, triple_store_nops(history, ignored, next));
    return nops;
}

bool asm_is_short_loop(assembler *as, const asm_insn *history, const asm_insn *branch, const asm_operand *target)
{
    enum { LONGEST_BODY = 20 };
    const asm_symbol *label = target ? target->value.symbol : NULL;
    if (!label || label->kind != KIND_LABEL || label->fragment->run != as->fragment->run ||
        !(branch->effects & ISA_BRANCHES) || (!branch->gpr_reads && !(branch->effects & ISA_USE_CC)))
        return false;
    uint64_t distance = asm_place_address(asm_current_place(as)) - asm_address(label);
    if (distance > LONGEST_BODY)
        return false;
    for (unsigned age = 0; age < distance / 4; age++) {
        if (history[age].effects & ISA_DELAY_SLOT || history[age].unknown)
            return false;
    }
    return true;
}

/* The Loongson 2F may fetch from a device's addresses when it guesses the target of a jump. */
static void mask_jump_target(assembler *as, const asm_instance *instance)
{
    unsigned count = isa_operand_count(instance->op);
    unsigned at = as->mode.at;
    if (!isa_has(instance->op, ISA_JUMPS) || !count || isa_operand_at(instance->op, count - 1)->type != ISA_REGISTER)
        return;
    int64_t reg = instance->values[count - 1];
    if (!at || reg == REG_ZERO || reg == REG_K0 || reg == REG_K1 || reg == at)
        return;
    asm_build(as, OP_LUI, at, 0xcfff, 0);
    asm_build(as, OP_ORI, at, at, 0xffff);
    asm_build(as, OP_AND, reg, reg, at);
}

/* The Loongson 3 needs a sync before each ll, and wherever a branch leaves the span between that and its sc. */
static void guard_linked_span(assembler *as, const asm_instance *instance)
{
    const char *mnemonic = isa_rows[instance->op].mnemonic;
    bool links = starts_with(mnemonic, "ll");
    bool is_exit = false;
    FOR_EACH (asm_symbol_pointer, label, as->labels)
        is_exit |= (*label)->leaves_linked_span && !as->in_linked_span;
    if ((is_exit && !asm_is_named(instance->op, "sync")) || (links && !asm_is_named(asm_recent(as, 0)->op, "sync")))
        asm_build(as, OP_SYNC, 0, 0, 0);

    if (links || (starts_with(mnemonic, "sc") && isa_has(instance->op, ISA_VOLATILE)))
        as->in_linked_span = links;
    else if (as->in_linked_span && isa_has(instance->op, ISA_TRANSFERS) && instance->symbolic &&
             instance->symbolic->value.symbol)
        instance->symbolic->value.symbol->leaves_linked_span = true;
}

void asm_work_around(assembler *as, asm_instance *instance)
{
    enum { FIRST_SAFE_HINT = 25, HARMLESS_HINT = 28 };
    if (has_workaround(as, WORKAROUND_LOONGSON2F_JUMP))
        mask_jump_target(as, instance);
    if (has_workaround(as, WORKAROUND_LOONGSON3_LLSC))
        guard_linked_span(as, instance);
    if (has_workaround(as, WORKAROUND_CN63XXP1) && instance->op == OP_PREF) {
        int64_t hint = instance->values[0];
        if (hint != 5 && hint < FIRST_SAFE_HINT)
            instance->values[0] = HARMLESS_HINT;
    }
}
