/* Intersections, unions and comparisons of wrapped intervals. */
#include "analysis/range.h"

#include "ir/evaluate.h"

bool range_intersects_exactly(int_range one, int_range other, unsigned width)
{
    return range_is_within(one, other, width) || range_is_within(other, one, width) ||
           range_contains(one, other.low, width) != range_contains(other, one.low, width);
}

int_range range_intersection(int_range one, int_range other, unsigned width)
{
    if (range_is_within(one, other, width))
        return one;
    if (range_is_within(other, one, width))
        return other;
    bool starts_in_one = range_contains(one, other.low, width);
    if (starts_in_one == range_contains(other, one.low, width))
        return one.span <= other.span ? one : other;
    return starts_in_one ? range_between(other.low, one.low + one.span, width)
                         : range_between(one.low, other.low + other.span, width);
}

/* From the start of one range to the end of the other, or full if that leaves out a part of them. */
static int_range bridge(int_range first, int_range last, unsigned width)
{
    int_range both = range_between(first.low, last.low + last.span, width);
    return range_is_within(first, both, width) && range_is_within(last, both, width) ? both : range_full(width);
}

int_range range_union(int_range one, int_range other, unsigned width)
{
    if (range_is_within(one, other, width))
        return other;
    if (range_is_within(other, one, width))
        return one;
    int_range upwards = bridge(one, other, width);
    int_range downwards = bridge(other, one, width);
    return upwards.span <= downwards.span ? upwards : downwards;
}

static int64_t least_for(ir_condition condition, int_range range, unsigned width)
{
    return ir_is_signed(condition) ? range_least_signed(range, width) : sign_extend(range_least(range, width), width);
}

static int64_t greatest_for(ir_condition condition, int_range range, unsigned width)
{
    return ir_is_signed(condition) ? range_greatest_signed(range, width)
                                   : sign_extend(range_greatest(range, width), width);
}

int_range range_where(ir_condition condition, int_range other, unsigned width)
{
    uint64_t bottom = ir_is_signed(condition) ? BIT(width - 1) : 0;
    uint64_t least = (uint64_t)least_for(condition, other, width);
    uint64_t greatest = (uint64_t)greatest_for(condition, other, width);
    switch (condition) {
    case IR_EQ: return other;
    case IR_NE: return other.span ? range_full(width) : range_complement(other, width);
    case IR_LT:
    case IR_ULT: return range_between(bottom, greatest - 1, width);
    case IR_LE:
    case IR_ULE: return range_between(bottom, greatest, width);
    case IR_GT:
    case IR_UGT: return range_between(least + 1, bottom - 1, width);
    default: return range_between(least, bottom - 1, width);
    }
}

verdict range_decide(ir_condition condition, int_range left, int_range right, unsigned width)
{
    if (condition == IR_EQ || condition == IR_NE) {
        if (!range_overlaps(left, right, width))
            return (verdict)(condition == IR_NE);
        return left.span || right.span ? VERDICT_UNKNOWN : (verdict)(condition == IR_EQ);
    }
    bool at_one_end = ir_holds(condition, least_for(condition, left, width), greatest_for(condition, right, width));
    bool at_other_end = ir_holds(condition, greatest_for(condition, left, width), least_for(condition, right, width));
    return at_one_end == at_other_end ? (verdict)at_one_end : VERDICT_UNKNOWN;
}
