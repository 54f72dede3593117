/* Writes small random functions on integers, as LLVM's text.
 *
 * A rule fires only where operations feed each other and constants are related, so most operands are the latest value
 * of their width, and most constants are small, near a power of two, or one that was used before. */
#ifndef HILO_TESTS_FOLDING_GENERATE_H
#define HILO_TESTS_FOLDING_GENERATE_H

#include "base/bits.h"
#include "base/buffer.h"

enum { MOST_PARAMETERS = 3, MOST_VISIBLE = 128 };

static const unsigned widths[] = {1, 2, 3, 4, 8, 16, 32, 64};

/* `operands` has an x for each integer, and a b for a constant truth. */
static const struct {
    const char *name, *operands;
} intrinsics[] = {
    {"abs", "xb"},
    {"smax", "xx"},
    {"smin", "xx"},
    {"umax", "xx"},
    {"umin", "xx"},
    {"bswap", "x"},
    {"bitreverse", "x"},
    {"ctpop", "x"},
    {"ctlz", "xb"},
    {"cttz", "xb"},
    {"fshl", "xxx"},
    {"fshr", "xxx"},
    {"sadd.sat", "xx"},
    {"uadd.sat", "xx"},
    {"ssub.sat", "xx"},
    {"usub.sat", "xx"},
    {"sadd.with.overflow", "xx"},
    {"uadd.with.overflow", "xx"},
    {"ssub.with.overflow", "xx"},
    {"usub.with.overflow", "xx"},
    {"smul.with.overflow", "xx"},
    {"umul.with.overflow", "xx"},
};

typedef struct term {
    const char *text;
    unsigned width;
} term;

typedef struct generator {
    buffer body;
    uint64_t *random;
    term visible[MOST_VISIBLE]; /* the values that dominate this point */
    unsigned count;
    unsigned names;    /* of values and blocks */
    unsigned block;    /* the name of the present one */
    unsigned width;    /* that most operations have */
    int64_t constant;  /* the latest */
    uint64_t favoured; /* a set of rows of binary operations, so that the same few meet often */
} generator;

#define WRITE(self, ...) buffer_printf(&(self)->body, __VA_ARGS__)
#define PICK(self, array) ((array)[below((self)->random, COUNT_OF(array))])

/* SplitMix64. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static unsigned below(uint64_t *random, uint64_t limit)
{
    return (unsigned)(next_random(random) % limit);
}

static int64_t edge_value(uint64_t *random, unsigned width)
{
    uint64_t power = BIT(below(random, width));
    uint64_t small = (uint64_t)below(random, 5) - 2;
    uint64_t count = below(random, width + 1);
    uint64_t any = next_random(random);
    const uint64_t choices[] = {0,
                                1,
                                UINT64_MAX,
                                small,
                                count,
                                count & ~7U,
                                power,
                                power - 1,
                                -power,
                                BIT(width - 1) + small,
                                (uint64_t)UINT8_MAX << (count & 56),
                                any};
    return sign_extend(choices[below(random, COUNT_OF(choices))], width);
}

static term constant(generator *self, unsigned width)
{
    uint64_t last = (uint64_t)self->constant;
    const uint64_t related[] = {last, last, last + 1, -last, ~last, width - last};
    self->constant = below(self->random, 3) ? edge_value(self->random, width) : sign_extend(PICK(self, related), width);
    return (term){arena_printf(self->body.arena, "%lld", (long long)self->constant), width};
}

/* Starts the line of a new value. */
static term define(generator *self, unsigned width)
{
    term value = {arena_printf(self->body.arena, "%%v%u", self->names++), width};
    WRITE(self, "  %s = ", value.text);
    return value;
}

static term show(generator *self, term value)
{
    assert_true(self->count < MOST_VISIBLE);
    return self->visible[self->count++] = value;
}

static term cast(generator *self, term from, unsigned width)
{
    static const char *const truncations[] = {"trunc", "trunc", "trunc", "trunc nsw", "trunc nuw"};
    static const char *const extensions[] = {"zext", "zext", "sext", "sext", "zext nneg"};
    if (from.width == width)
        return from;
    term value = define(self, width);
    WRITE(self, "%s i%u %s to i%u\n", width < from.width ? PICK(self, truncations) : PICK(self, extensions), from.width,
          from.text, width);
    return show(self, value);
}

static term variable(generator *self, unsigned width)
{
    for (unsigned i = self->count; i--;) {
        if (self->visible[i].width == width && below(self->random, 2))
            return self->visible[i];
    }
    for (unsigned i = 0; i < self->count; i++) {
        if (self->visible[i].width == width)
            return self->visible[i];
    }
    return cast(self, self->visible[below(self->random, self->count)], width);
}

static term operand(generator *self, unsigned width, unsigned constants_in_eight)
{
    return below(self->random, 8) < constants_in_eight ? constant(self, width) : variable(self, width);
}

static term binary_of(generator *self, term left, term right)
{
    static const char *const operations[] = {
        "add",  "add nsw", "add nsw", "add nuw", "add nuw nsw", "sub",        "sub nsw",     "sub nuw",
        "mul",  "mul nsw", "mul nuw", "sdiv",    "sdiv exact",  "udiv",       "udiv exact",  "srem",
        "urem", "and",     "and",     "and",     "or",          "or",         "or disjoint", "xor",
        "xor",  "shl",     "shl nsw", "shl nuw", "lshr",        "lshr exact", "ashr",        "ashr exact"};
    static const char *const logic[] = {"and", "or", "xor"};
    unsigned row = below(self->random, COUNT_OF(operations));
    while (!(self->favoured & BIT(row)))
        row = below(self->random, COUNT_OF(operations));
    term sides[] = {left, right};
    bool is_swapped = !below(self->random, 8);
    term value = define(self, left.width);
    WRITE(self, "%s i%u %s, %s\n", left.width == 1 && below(self->random, 4) ? PICK(self, logic) : operations[row],
          left.width, sides[is_swapped].text, sides[!is_swapped].text);
    return show(self, value);
}

static term binary(generator *self, term left)
{
    return binary_of(self, left, operand(self, left.width, left.width == 1 ? 1 : 4));
}

static term comparison(generator *self, term left, term right)
{
    static const char *const conditions[] = {"eq",  "ne",  "eq",  "ne",  "slt", "sle",
                                             "sgt", "sge", "ult", "ule", "ugt", "uge"};
    term value = define(self, 1);
    WRITE(self, "icmp %s i%u %s, %s\n", PICK(self, conditions), left.width, left.text, right.text);
    return show(self, value);
}

static term test_of(generator *self, term left)
{
    return comparison(self, left, operand(self, left.width, 5));
}

static term condition(generator *self)
{
    term last = self->visible[self->count - 1];
    return last.width == 1 && below(self->random, 3) ? last : test_of(self, variable(self, self->width));
}

static term choice(generator *self, unsigned width)
{
    term test = condition(self);
    term if_true = operand(self, width, 4);
    term if_false = operand(self, width, 4);
    term value = define(self, width);
    WRITE(self, "select i1 %s, i%u %s, i%u %s\n", test.text, width, if_true.text, width, if_false.text);
    return show(self, value);
}

static bool has_width(size_t intrinsic, unsigned width)
{
    return width > 1 && (width % 16 == 0 || strcmp(intrinsics[intrinsic].name, "bswap") != 0);
}

static bool is_checked(size_t intrinsic)
{
    return strstr(intrinsics[intrinsic].name, "overflow") != NULL;
}

static void write_callee(buffer *out, size_t intrinsic, unsigned width)
{
    buffer_printf(out, is_checked(intrinsic) ? "{i%u, i1}" : "i%u", width);
    buffer_printf(out, " @llvm.%s.i%u(", intrinsics[intrinsic].name, width);
}

static term intrinsic_call(generator *self, term first)
{
    size_t row = below(self->random, COUNT_OF(intrinsics));
    if (!has_width(row, first.width))
        return binary(self, first);
    const char *shape = intrinsics[row].operands;
    term arguments[3] = {first};
    for (size_t i = 1; shape[i]; i++)
        arguments[i] = shape[i] == 'b' ? constant(self, 1) : operand(self, first.width, 4);
    term value = define(self, first.width);
    WRITE(self, "call ");
    write_callee(&self->body, row, first.width);
    for (size_t i = 0; shape[i]; i++)
        WRITE(self, "i%u %s%s", arguments[i].width, arguments[i].text, shape[i + 1] ? ", " : ")\n");
    if (!is_checked(row))
        return show(self, value);
    unsigned member = below(self->random, 2);
    term part = define(self, member ? 1 : first.width);
    WRITE(self, "extractvalue {i%u, i1} %s, %u\n", first.width, value.text, member);
    return show(self, part);
}

static term operation(generator *self)
{
    term last = self->visible[self->count - 1];
    term first = below(self->random, 4) ? last : variable(self, self->width);
    unsigned kind = below(self->random, 20);
    if (kind < 10)
        return binary(self, first);
    if (kind < 13)
        return test_of(self, first.width == 1 ? variable(self, self->width) : first);
    if (kind < 15)
        return choice(self, below(self->random, 4) ? self->width : 1);
    if (kind < 18)
        return cast(self, first, below(self->random, 2) ? self->width : PICK(self, widths));
    if (kind < 19 || below(self->random, 2))
        return intrinsic_call(self, below(self->random, 4) ? first : constant(self, self->width));
    term value = define(self, first.width);
    WRITE(self, "freeze i%u %s\n", first.width, first.text);
    return show(self, value);
}

static term operations(generator *self, unsigned least, unsigned most)
{
    for (unsigned count = least + below(self->random, most - least + 1); count; count--)
        operation(self);
    return self->visible[self->count - 1];
}

/* Two or three operations on one value, mostly with one and the same other operand, as in `x << 3 >> 3`. */
static term chain(generator *self)
{
    term count = {arena_printf(self->body.arena, "%u", 1 + below(self->random, self->width - 1)), self->width};
    term shared = below(self->random, 2) ? count : operand(self, self->width, 4);
    term value = self->visible[0];
    for (unsigned length = below(self->random, 3) ? 2 : 3; length; length--)
        value = binary_of(self, value, below(self->random, 3) ? shared : operand(self, self->width, 6));
    return below(self->random, 3) ? value : test_of(self, value);
}

static void start_block(generator *self, unsigned name)
{
    WRITE(self, "b%u:\n", self->block = name);
}

/* Two ways that meet again, chosen by a branch or a switch.  Each may hold more such ways. */
static void diamond(generator *self, unsigned depth) // NOLINT(misc-no-recursion)
{
    unsigned first = self->names;
    self->names += 3;
    if (below(self->random, 6)) {
        term test = condition(self);
        WRITE(self, "  br i1 %s, label %%b%u, label %%b%u\n", test.text, first, first + 1);
    } else {
        term value = variable(self, self->width);
        uint64_t number = (uint64_t)edge_value(self->random, value.width);
        WRITE(self, "  switch i%u %s, label %%b%u [", value.width, value.text, first);
        for (unsigned i = 0; i < 3; i++)
            WRITE(self, " i%u %lld, label %%b%u", value.width, (long long)sign_extend(number + i, value.width),
                  first + (!i || below(self->random, 2)));
        WRITE(self, " ]\n");
    }
    unsigned width = below(self->random, 3) ? self->width : 1;
    term results[2];
    unsigned ends[2];
    for (unsigned i = 0, count = self->count; i < 2; i++, self->count = count) {
        start_block(self, first + i);
        operations(self, 0, 2);
        if (depth && !below(self->random, 3))
            diamond(self, depth - 1);
        results[i] = below(self->random, 3) ? cast(self, self->visible[self->count - 1], width) : constant(self, width);
        ends[i] = self->block;
        WRITE(self, "  br label %%b%u\n", first + 2);
    }
    start_block(self, first + 2);
    show(self, define(self, width));
    WRITE(self, "phi i%u [%s, %%b%u], [%s, %%b%u]\n", width, results[0].text, ends[0], results[1].text, ends[1]);
}

/* A counter and a sum, with the test at the top or at the bottom. */
static void loop(generator *self)
{
    static const char *const flags[] = {"", "nsw ", "nsw ", "nuw "};
    static const int steps[] = {1, 1, 1, -1, -1, -2};
    unsigned width = self->width;
    term start = operand(self, width, 5);
    term limit = operand(self, width, 4);
    unsigned head = self->names;
    unsigned exit = head + 3;
    self->names += 4;
    bool tests_first = below(self->random, 2);
    WRITE(self, "  br label %%b%u\nb%u:\n", head, head);
    term sum = show(self, define(self, width));
    WRITE(self, "phi i%u [0, %%b%u], [%%sum%u, %%b%u]\n", width, self->block, head, head + 2);
    term counter = show(self, define(self, width));
    WRITE(self, "phi i%u [%s, %%b%u], [%%next%u, %%b%u]\n", width, start.text, self->block, head, head + 2);
    unsigned count = self->count;
    if (tests_first)
        WRITE(self, "  br i1 %s, label %%b%u, label %%b%u\n", comparison(self, counter, limit).text, head + 1, exit);
    else
        WRITE(self, "  br label %%b%u\n", head + 1);
    self->count = count;
    start_block(self, head + 1);
    term addend = cast(self,
                       below(self->random, 2) ? comparison(self, counter, below(self->random, 2) ? start : limit)
                                              : operations(self, 1, 2),
                       width);
    WRITE(self, "  br label %%b%u\nb%u:\n  %%sum%u = add i%u %s, %s\n", head + 2, head + 2, head, width, sum.text,
          addend.text);
    term next = {arena_printf(self->body.arena, "%%next%u", head), width};
    const char *flag = PICK(self, flags);
    WRITE(self, "  %s = add %si%u %s, %d\n", next.text, flag, width, counter.text, PICK(self, steps));
    if (tests_first)
        WRITE(self, "  br label %%b%u\n", head);
    else
        WRITE(self, "  br i1 %s, label %%b%u, label %%b%u\n", comparison(self, next, limit).text, head, exit);
    self->count = count - below(self->random, 2);
    start_block(self, exit);
}

static const char *generate_function(arena *arena, uint64_t *random, unsigned number)
{
    static const unsigned signatures[][MOST_PARAMETERS] = {{4, 4},    {4, 4},   {4, 4}, {4, 4, 1}, {3, 3, 3},
                                                           {2, 2, 2}, {8},      {8},    {8, 1},    {8, 8},
                                                           {16, 8},   {32, 32}, {32},   {64, 32}};
    generator self = {.body = {.arena = arena}, .random = random};
    const unsigned *signature = PICK(&self, signatures);
    self.width = signature[0];
    self.favoured = next_random(random);
    self.favoured &= next_random(random);
    self.favoured |= BIT(below(random, 32));
    buffer head = {.arena = arena};
    for (unsigned i = 0; i < MOST_PARAMETERS && signature[i]; i++) {
        term parameter = show(&self, (term){arena_printf(arena, "%%p%u", i), signature[i]});
        buffer_printf(&head, "%si%u %s", i ? ", " : "", parameter.width, parameter.text);
    }
    start_block(&self, self.names++);
    unsigned shape = below(random, 14);
    if (shape < 4) {
        operations(&self, 0, 1);
        if (shape)
            diamond(&self, 1);
        if (shape == 1)
            diamond(&self, 0);
        if (!shape)
            loop(&self);
    }
    term result = shape < 4 ? operations(&self, 0, 2) : shape < 9 ? operations(&self, 2, 5) : chain(&self);
    return arena_printf(arena, "define i%u @f%u(%s) {\n%s  ret i%u %s\n}\n", result.width, number, buffer_string(&head),
                        buffer_string(&self.body), result.width, result.text);
}

static void generate_declarations(buffer *out)
{
    for (size_t row = 0; row < COUNT_OF(intrinsics); row++) {
        for (size_t i = 0; i < COUNT_OF(widths); i++) {
            if (!has_width(row, widths[i]))
                continue;
            buffer_printf(out, "declare ");
            write_callee(out, row, widths[i]);
            for (const char *letter = intrinsics[row].operands; *letter; letter++)
                buffer_printf(out, "i%u%s", *letter == 'b' ? 1 : widths[i], letter[1] ? ", " : ")\n");
        }
    }
}

#endif
