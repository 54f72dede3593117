/* Lays out the sections.  Each pass gives the fragments addresses in order and sizes their tails by what is then known,
 * until a pass changes nothing.  Tails start small.  After some passes instructions may only grow, and after many more
 * all take their long forms, which keeps the time linear. */
#include "asm/expansions/expand.h"
#include "asm/output/finish.h"
#include "mc/frames.h"

enum { FREE_PASSES = 16, PATIENT_PASSES = 64, PASS_LIMIT = 256, ADVANCE_ROOM = 8 };

static uint64_t tail_address(const asm_fragment *fragment)
{
    return fragment->address + fragment->size;
}

static void choose_alternative(assembler *as, asm_fragment *fragment)
{
    asm_result subject = asm_resolve(as, fragment->value);
    bool is_first = fragment->choice.pic
                        ? !subject.plus || subject.plus->kind != KIND_LABEL || subject.plus->binding != BIND_LOCAL
                        : asm_is_small_data(as, (asm_value){subject.plus, 0}, true);
    fragment->choice.chosen = is_first ? 1 : 2;
    fragment->tail_size = fragment->choice.sizes[!is_first];
}

/* The number of a tail's value, which for an origin may be an address in the same section.  Reports if it has none. */
static int64_t tail_number(assembler *as, const asm_fragment *fragment, bool reports)
{
    asm_result result = asm_evaluate(as, fragment->value);
    const asm_symbol *label = result.plus;
    if (fragment->tail == TAIL_ORIGIN && label && label->kind == KIND_LABEL &&
        asm_section_of(label) == fragment->chain->section) {
        result.number = asm_plus(asm_number(result.number), (int64_t)asm_address(label)).number;
        result.plus = NULL;
    }
    if (fragment->tail == TAIL_ORIGIN)
        result.number = (int64_t)((uint64_t)result.number - tail_address(fragment));
    bool is_size = fragment->tail == TAIL_ORIGIN || fragment->tail == TAIL_SPACE;
    if (asm_is_constant(result) && (!is_size || result.number >= 0))
        return result.number;
    if (reports && !asm_is_constant(result))
        asm_error(as, fragment->location, "this needs a value that is known without linking");
    else if (reports && fragment->tail == TAIL_ORIGIN)
        asm_error(as, fragment->location, ".org cannot move backwards");
    else if (reports)
        asm_warn(as, fragment->location, "the count is negative, and is ignored");
    return 0;
}

static unsigned leb128_size(int64_t number, bool is_signed)
{
    uint64_t magnitude = is_signed && number < 0 ? ~(uint64_t)number : (uint64_t)number;
    return MAX((64 - leading_zeros(magnitude) + is_signed + 6) / 7, 1);
}

/* The bytes of an advance, in room that the caller gives.  One by 0 is left out. */
static buffer encode_advance(assembler *as, const asm_fragment *fragment, uint8_t room[static ADVANCE_ROOM],
                             bool reports)
{
    buffer bytes = {.capacity = ADVANCE_ROOM};
    bytes.data = room;
    uint32_t distance = (uint32_t)tail_number(as, fragment, reports);
    if (distance)
        mc_append_advance(&bytes, distance, as->options.big_endian);
    return bytes;
}

static uint64_t size_tail(assembler *as, asm_fragment *fragment, int64_t lag)
{
    switch ((asm_tail)fragment->tail) {
    case TAIL_NONE:
    case TAIL_CHOICE: return fragment->tail_size;
    case TAIL_ALIGNMENT: {
        uint64_t size = -tail_address(fragment) & low_mask(fragment->padding.log);
        return fragment->padding.most && size > fragment->padding.most ? 0 : size;
    }
    case TAIL_SPACE:
    case TAIL_ORIGIN: return (uint64_t)tail_number(as, fragment, false);
    case TAIL_ULEB128:
    case TAIL_SLEB128: return leb128_size(tail_number(as, fragment, false), fragment->tail == TAIL_SLEB128);
    case TAIL_ADVANCE: return encode_advance(as, fragment, (uint8_t[ADVANCE_ROOM]){0}, false).size;
    default: {
        asm_tail_writer writer = {as, fragment, NULL, 0};
        asm_write_elastic(&writer, lag);
        return writer.size;
    }
    }
}

/* Returns a fragment whose tail changed its size, or NULL.  The first pass only gives addresses. */
static asm_fragment *lay_out_section(assembler *as, asm_chain *chain, unsigned pass)
{
    asm_fragment *changed = NULL;
    for (uint64_t address = 0; chain; chain = chain->next) {
        for (asm_fragment *fragment = chain->first; fragment; fragment = fragment->next) {
            int64_t lag = (int64_t)(address - fragment->address);
            fragment->address = address;
            fragment->round = as->layout_round;
            bool is_elastic = fragment->tail >= TAIL_BRANCH;
            if (is_elastic) {
                fragment->elastic.only_grows = pass > FREE_PASSES;
                fragment->elastic.takes_long_form = pass > PATIENT_PASSES && !fragment->elastic.in_slot_of;
            }
            uint64_t size = fragment->tail_size;
            if (!pass && is_elastic)
                size = isa_size(fragment->elastic.op);
            else if (pass || fragment->tail == TAIL_ALIGNMENT)
                size = size_tail(as, fragment, lag);
            if (pass > FREE_PASSES && (fragment->tail == TAIL_ULEB128 || fragment->tail == TAIL_SLEB128))
                size = MAX(size, fragment->tail_size);
            changed = size == fragment->tail_size ? changed : fragment;
            fragment->tail_size = size;
            address += fragment->size + size;
        }
    }
    return changed;
}

static void settle_addresses(assembler *as, unsigned first_pass)
{
    for (unsigned pass = first_pass;; pass++) {
        const asm_fragment *changed = NULL;
        as->layout_round++;
        FOR_EACH (asm_chain_pointer, chain, as->sections->chains) {
            const asm_fragment *fragment = lay_out_section(as, *chain, pass);
            changed = fragment ? fragment : changed;
        }
        if (pass && !changed)
            return;
        if (pass == PASS_LIMIT)
            asm_give_up(as, changed->location, "the size of this does not settle in %d passes", PASS_LIMIT);
    }
}

static void write_leb128(uint8_t *bytes, uint64_t size, int64_t number, bool is_signed)
{
    for (uint64_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)((number & 0x7f) | (i + 1 < size ? 0x80 : 0));
        number = is_signed ? number >> 7 : (int64_t)((uint64_t)number >> 7);
    }
}

static void write_tail(assembler *as, asm_fragment *fragment, uint8_t *bytes)
{
    uint64_t size = fragment->tail_size;
    switch ((asm_tail)fragment->tail) {
    case TAIL_NONE: break;
    case TAIL_CHOICE: {
        uint32_t start =
            fragment->start + fragment->size + (fragment->choice.chosen == 1 ? 0 : fragment->choice.sizes[0]);
        if (size)
            memcpy(bytes, fragment->chain->bytes.data + start, size);
        break;
    }
    case TAIL_ALIGNMENT:
    case TAIL_SPACE:
    case TAIL_ORIGIN: asm_write_filler(bytes, size, fragment->padding.filler, as->options.big_endian); break;
    case TAIL_ULEB128:
    case TAIL_SLEB128:
        write_leb128(bytes, size, tail_number(as, fragment, true), fragment->tail == TAIL_SLEB128);
        break;
    case TAIL_ADVANCE: memcpy(bytes, encode_advance(as, fragment, (uint8_t[ADVANCE_ROOM]){0}, true).data, size); break;
    default: asm_write_elastic(&(asm_tail_writer){as, fragment, bytes, 0}, 0); break;
    }
}

/* Checks the paddings of a section before any memory goes to them, and returns its size. */
static uint64_t check_paddings(assembler *as, const asm_chain *chain, bool has_data)
{
    uint64_t size = 0;
    for (; chain; chain = chain->next) {
        for (const asm_fragment *fragment = chain->first; fragment; fragment = fragment->next) {
            if (fragment->tail == TAIL_SPACE || fragment->tail == TAIL_ORIGIN)
                tail_number(as, fragment, true);
            if (has_data && fragment->tail <= TAIL_ORIGIN)
                asm_count_filler(as, fragment->tail_size, fragment->location);
            size = tail_address(fragment) + fragment->tail_size;
            if (size > INT64_MAX)
                asm_give_up(as, fragment->location, "the section is too large");
        }
    }
    return size;
}

static void write_section(assembler *as, const asm_chain *chain)
{
    obj_section *section = obj_section_at(as->object, chain->section);
    uint64_t size = check_paddings(as, chain, section->type != SECTION_NOBITS);
    if (section->type == SECTION_NOBITS) {
        section->zero_size = size;
        return;
    }
    if (!chain->next && !chain->first->next) {
        section->data = chain->bytes;
        return;
    }
    uint8_t *data = buffer_extend(&section->data, (size_t)size);
    for (; chain; chain = chain->next) {
        for (asm_fragment *fragment = chain->first; fragment; fragment = fragment->next) {
            if (fragment->size)
                memcpy(data + fragment->address, chain->bytes.data + fragment->start, fragment->size);
            write_tail(as, fragment, data + tail_address(fragment));
        }
    }
}

static void close_chain(assembler *as, asm_chain *chain)
{
    chain->last->size = (uint32_t)chain->bytes.size - chain->last->start;
    for (asm_fragment *fragment = chain->first; fragment; fragment = fragment->next) {
        if (fragment->tail == TAIL_CHOICE)
            choose_alternative(as, fragment);
    }
}

void asm_lay_out(assembler *as)
{
    FOR_EACH (asm_chain_pointer, first, as->sections->chains) {
        for (asm_chain *chain = *first; chain; chain = chain->next)
            close_chain(as, chain);
    }
    settle_addresses(as, 0);
    if (asm_number_views(as))
        settle_addresses(as, 1);
    as->layout_round++;
    FOR_EACH (asm_chain_pointer, chain, as->sections->chains)
        write_section(as, *chain);
}
