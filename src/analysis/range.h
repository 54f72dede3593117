/* Sets of integers of one width, held as an interval that may wrap around.
 *
 * Wrapping lets one form describe `x < 10` for signed and for unsigned x, and `x != 0` too.  Numbers are held
 * zero-extended, and widths go from 1 to 64. */
#ifndef HILO_ANALYSIS_RANGE_H
#define HILO_ANALYSIS_RANGE_H

#include "ir/node.h"

/* The numbers from `low` to `low + span`, modulo 2 to the width.  It is never empty. */
typedef struct int_range {
    uint64_t low, span;
} int_range;

static inline int_range range_full(unsigned width)
{
    return (int_range){0, low_mask(width)};
}

/* From `low` upwards to `high`, both included.  They may be given sign-extended. */
static inline int_range range_between(uint64_t low, uint64_t high, unsigned width)
{
    return (int_range){low & low_mask(width), (high - low) & low_mask(width)};
}

static inline bool range_is_full(int_range range, unsigned width)
{
    return range.span == low_mask(width);
}

static inline bool range_contains(int_range range, uint64_t value, unsigned width)
{
    return ((value - range.low) & low_mask(width)) <= range.span;
}

static inline int_range range_shifted(int_range range, uint64_t addend, unsigned width)
{
    return (int_range){(range.low + addend) & low_mask(width), range.span};
}

/* The range must not be full. */
static inline int_range range_complement(int_range range, unsigned width)
{
    return range_between(range.low + range.span + 1, range.low - 1, width);
}

static inline bool range_wraps(int_range range, unsigned width)
{
    return range.span > low_mask(width) - range.low;
}

static inline uint64_t range_least(int_range range, unsigned width)
{
    return range_wraps(range, width) ? 0 : range.low;
}

static inline uint64_t range_greatest(int_range range, unsigned width)
{
    return range_wraps(range, width) ? low_mask(width) : range.low + range.span;
}

static inline int64_t range_least_signed(int_range range, unsigned width)
{
    uint64_t sign = BIT(width - 1);
    return sign_extend(range_least(range_shifted(range, sign, width), width) ^ sign, width);
}

static inline int64_t range_greatest_signed(int_range range, unsigned width)
{
    uint64_t sign = BIT(width - 1);
    return sign_extend(range_greatest(range_shifted(range, sign, width), width) ^ sign, width);
}

/* Whether adding a constant to any number of the range stays among the signed, or the unsigned, numbers. */
static inline bool range_can_add(int_range range, int64_t addend, bool is_signed, unsigned width)
{
    range = range_shifted(range, is_signed ? BIT(width - 1) : 0, width);
    return addend < 0 ? range_least(range, width) >= -(uint64_t)addend
                      : low_mask(width) - range_greatest(range, width) >= (uint64_t)addend;
}

static inline bool range_is_within(int_range inner, int_range outer, unsigned width)
{
    uint64_t start = (inner.low - outer.low) & low_mask(width);
    return range_is_full(outer, width) || (start <= outer.span && inner.span <= outer.span - start);
}

static inline bool range_overlaps(int_range one, int_range other, unsigned width)
{
    return range_contains(one, other.low, width) || range_contains(other, one.low, width);
}

/* Whether the common numbers of two ranges form one range. */
bool range_intersects_exactly(int_range one, int_range other, unsigned width);
/* These give a range that holds the exact result, and perhaps more. */
int_range range_intersection(int_range one, int_range other, unsigned width);
int_range range_union(int_range one, int_range other, unsigned width);

/* The x for which `x condition y` holds with some y of the range.  If there is none, the result is full. */
int_range range_where(ir_condition condition, int_range other, unsigned width);

typedef enum verdict { VERDICT_FALSE, VERDICT_TRUE, VERDICT_UNKNOWN } verdict;

verdict range_decide(ir_condition condition, int_range left, int_range right, unsigned width);

#endif
