/* All the branches to one target share an arrow, which runs in one lane of the margin.  Arrows take the innermost free
 * lane in the order in which they end, so an inner loop is drawn inside an outer one.  One that finds all lanes busy is
 * left out, which bounds the margin's width and the time. */
#include "disasm/arrows.h"

#include "base/sort.h"
#include "base/vector.h"

enum { MAX_LANES = 16 };

struct arrow_point {
    uint32_t target;                 /* of the branch here, or NONE */
    uint32_t first, last;            /* the extent of the arrow that points here; `first` is NONE if none does */
    uint16_t passing, opens, closes; /* sets of lanes */
    uint16_t lane;                   /* of the arrow that points here, as a set */
};

static void find_branches(arrow_point *points, disasm_machine *machine, const disasm_code *code, size_t start)
{
    disasm_insn insn;
    for (size_t offset = start; disasm_decode(machine, code, offset, &insn), insn.size; offset += insn.size) {
        uint64_t target = insn.target - code->address;
        if (!insn.has_target || !disasm_has(&insn, ISA_TRANSFERS) || target < start || target >= code->size)
            continue;
        uint32_t from = (uint32_t)((offset - start) / 2);
        uint32_t to = (uint32_t)((target - start) / 2);
        points[from].target = to;
        points[to].first = MIN(points[to].first, MIN(from, to));
        points[to].last = MAX(points[to].last, MAX(from, to));
    }
}

static void occupy(arrow_point *points, arrow_point *head, unsigned lane)
{
    head->lane = (uint16_t)BIT(lane);
    points[head->first].opens |= head->lane;
    points[head->last].closes |= head->lane;
    for (uint32_t i = head->first; i <= head->last; i++)
        points[i].passing |= head->lane;
}

disasm_arrows disasm_plan_arrows(arena *scratch, disasm_machine *machine, const disasm_code *code, size_t start)
{
    size_t count = (code->size - start + 1) / 2;
    if (count >= NONE)
        return (disasm_arrows){0};
    disasm_arrows arrows = {NEW_UNSET(scratch, arrow_point, count), 0};
    for (size_t i = 0; i < count; i++)
        arrows.points[i] = (arrow_point){.target = NONE, .first = NONE};
    find_branches(arrows.points, machine, code, start);

    VECTOR(uint64_t) heads = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (arrows.points[i].first != NONE)
            PUSH(scratch, heads, (uint64_t)arrows.points[i].last << 32 | i);
    }
    sort_keys(scratch, heads.items, heads.count);

    uint32_t free_from[MAX_LANES] = {0};
    FOR_EACH (uint64_t, key, heads) {
        arrow_point *head = &arrows.points[(uint32_t)*key];
        unsigned lane = 0;
        while (lane < MAX_LANES && free_from[lane] > head->first)
            lane++;
        if (lane == MAX_LANES)
            continue;
        occupy(arrows.points, head, lane);
        free_from[lane] = head->last + 1;
        arrows.lanes = MAX(arrows.lanes, lane + 1);
    }
    return arrows;
}

static uint8_t junction(const arrow_point *point, unsigned lane)
{
    bool opens = point->opens >> lane & 1;
    bool closes = point->closes >> lane & 1;
    return opens == closes ? '+' : opens ? '/' : '\\';
}

void disasm_draw_arrows(buffer *out, const disasm_arrows *arrows, size_t offset)
{
    if (!arrows->lanes)
        return;
    const arrow_point *point = &arrows->points[offset / 2];
    unsigned joined = point->lane | (point->target == NONE ? 0 : arrows->points[point->target].lane);
    uint8_t fill = ' ';
    for (unsigned lane = arrows->lanes; lane-- > 0;) {
        if (joined >> lane & 1) {
            buffer_byte(out, junction(point, lane));
            fill = '-';
        } else {
            buffer_byte(out, point->passing >> lane & 1 ? '|' : fill);
        }
        buffer_byte(out, fill);
    }
    buffer_byte(out, point->lane ? '>' : fill);
    buffer_byte(out, ' ');
}
