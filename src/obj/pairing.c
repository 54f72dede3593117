/* Orders the %hi and %lo relocations of a section, for ABIs that keep addends in the instructions.
 *
 * A high part holds only the upper half of its addend, and the linker takes the lower half from the next low part.  So
 * each high part that is not already followed by its own low part is moved in front of a low part of the same symbol.
 *
 * The choice of low part matches GNU as.  Working backwards, a high part takes the least addend that is not below its
 * own.  Among the low parts with that addend, it takes the last that has no high part yet, or else the first. */
#include "obj/pairing.h"

#include <stdlib.h>

typedef struct low_part {
    uint64_t kind; /* the symbol and the type */
    int64_t addend;
    uint32_t index;
    uint32_t untried; /* in the first of a run of equals: how many of them may still be alone */
} low_part;

typedef struct pairing {
    obj_relocation *relocations;
    uint32_t count;
    uint32_t *next, *previous; /* a ring, closed by the index `count` */
    VECTOR(low_part) lows;
} pairing;

static uint64_t kind_of(uint32_t symbol, reloc_type type)
{
    return (uint64_t)symbol << 8 | type;
}

/* Makes a relocation name the symbol that the file will, since the linker pairs by that. */
static void reduce(const obj_file *object, obj_relocation *relocation)
{
    relocation->addend = obj_addend_in_file(object, relocation);
    relocation->symbol = obj_symbol_in_file(object, relocation);
    relocation->by_section = false;
}

static bool is_completed_by(const obj_relocation *high, const obj_relocation *low)
{
    return high->symbol == low->symbol && high->addend == low->addend && low->types[0] != RELOC_NONE &&
           !low->follows_branch && obj_reloc_low_part(high->types[0]) == low->types[0];
}

static bool needs_low_part(const obj_file *object, const obj_relocation *relocation)
{
    if (obj_reloc_low_part(relocation->types[0]) == RELOC_NONE || relocation->symbol == NONE)
        return false;
    return !obj_reloc_has(relocation->types[0], TRAIT_PAGE) ||
           !obj_is_overridable(obj_symbol_at(object, relocation->symbol));
}

static int compare_lows(const void *left, const void *right)
{
    const low_part *a = left;
    const low_part *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->addend != b->addend)
        return a->addend < b->addend ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static void index_low_parts(pairing *pairing, arena *arena)
{
    for (uint32_t i = 0; i < pairing->count; i++) {
        const obj_relocation *low = &pairing->relocations[i];
        if (obj_reloc_has(low->types[0], TRAIT_LOW))
            PUSH(arena, pairing->lows, (low_part){kind_of(low->symbol, low->types[0]), low->addend, i, 1});
    }
    if (!pairing->lows.count)
        return;
    low_part *lows = pairing->lows.items;
    qsort(lows, pairing->lows.count, sizeof *lows, compare_lows);
    for (uint32_t i = pairing->lows.count - 1; i > 0; i--) {
        if (lows[i - 1].kind == lows[i].kind && lows[i - 1].addend == lows[i].addend)
            lows[i - 1].untried += lows[i].untried;
    }
}

static bool has_high_part(const pairing *pairing, uint32_t low)
{
    uint32_t before = pairing->previous[low];
    return before != pairing->count && is_completed_by(&pairing->relocations[before], &pairing->relocations[low]);
}

static uint32_t choose_low_part(pairing *pairing, const obj_relocation *high)
{
    low_part wanted = {kind_of(high->symbol, obj_reloc_low_part(high->types[0])), high->addend, 0, 0};
    uint32_t start = 0;
    for (uint32_t end = pairing->lows.count; start < end;) {
        uint32_t middle = start + (end - start) / 2;
        if (compare_lows(&pairing->lows.items[middle], &wanted) < 0)
            start = middle + 1;
        else
            end = middle;
    }
    if (start == pairing->lows.count || pairing->lows.items[start].kind != wanted.kind)
        return NONE;
    low_part *run = &pairing->lows.items[start];
    while (run->untried > 1 && has_high_part(pairing, run[run->untried - 1].index))
        run->untried--;
    return run[run->untried - 1].index;
}

static void move_before(pairing *pairing, uint32_t moved, uint32_t place)
{
    uint32_t *next = pairing->next;
    uint32_t *previous = pairing->previous;
    next[previous[moved]] = next[moved];
    previous[next[moved]] = previous[moved];
    next[moved] = place;
    previous[moved] = previous[place];
    next[previous[place]] = moved;
    previous[place] = moved;
}

static bool lacks_low_part(const obj_file *object, const obj_relocation *relocations, uint32_t count, uint32_t index)
{
    return needs_low_part(object, &relocations[index]) &&
           (index + 1 == count || !is_completed_by(&relocations[index], &relocations[index + 1]));
}

static bool is_in_order(const obj_file *object, const obj_relocation *relocations, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (lacks_low_part(object, relocations, count, i))
            return false;
    }
    return true;
}

void obj_pair_relocations(const obj_file *object, obj_section *section)
{
    uint32_t count = section->relocations.count;
    obj_relocation *relocations = section->relocations.items;
    if (is_in_order(object, relocations, count))
        return;

    arena *arena = object->arena;
    pairing pairing = {
        relocations, count, NEW_UNSET(arena, uint32_t, count + 1), NEW_UNSET(arena, uint32_t, count + 1), {0}};
    uint64_t *is_loose = NEW_ARRAY(arena, uint64_t, bitset_words(count));
    for (uint32_t i = 0; i < count; i++) {
        if (lacks_low_part(object, relocations, count, i))
            bitset_add(is_loose, i);
        reduce(object, &relocations[i]);
    }
    for (uint32_t i = 0; i <= count; i++) {
        pairing.next[i] = i == count ? 0 : i + 1;
        pairing.previous[i] = i == 0 ? count : i - 1;
    }
    index_low_parts(&pairing, arena);

    for (uint32_t i = count; i-- > 0;) {
        obj_relocation *high = &relocations[i];
        uint32_t next = pairing.next[i];
        if (!bitset_has(is_loose, i) || (next != count && is_completed_by(high, &relocations[next])))
            continue;
        uint32_t low = choose_low_part(&pairing, high);
        if (low != NONE) {
            high->addend = relocations[low].addend;
            if (next != count)
                relocations[next].follows_branch |= high->follows_branch;
            high->follows_branch = relocations[low].follows_branch;
            relocations[low].follows_branch = false;
            move_before(&pairing, i, low);
        }
    }

    obj_relocation *ordered = NEW_UNSET(arena, obj_relocation, count);
    for (uint32_t i = 0, at = pairing.next[count]; i < count; i++, at = pairing.next[at])
        ordered[i] = relocations[at];
    section->relocations.items = ordered;
    section->relocations.capacity = count;
}

void obj_prevent_relaxation(const obj_file *object, obj_section *section)
{
    obj_section old = *section;
    section->relocations.items = NULL;
    section->relocations.count = section->relocations.capacity = 0;
    FOR_EACH (const obj_relocation, relocation, old.relocations) {
        PUSH(object->arena, section->relocations, *relocation);
        if (relocation->types[0] == RELOC_MICROMIPS_HI16)
            PUSH(object->arena, section->relocations, (obj_relocation){.offset = relocation->offset, .symbol = NONE});
    }
}
