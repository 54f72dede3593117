/* Services that both readers share: error messages with their location, the data layout, and the construction of
 * types. */
#include "llvm/reader.h"
#include "llvm/clang/coercions.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static void locate(const llvm_site *site, char *out, size_t size)
{
    size_t line = 1;
    size_t column = 1;
    for (const char *at = site->text; at < site->at; at++) {
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + 1;
    }
    (void)snprintf(out, size, ":%zu:%zu", line, column);
}

void llvm_fail(const llvm_site *site, const char *format, ...)
{
    char cause[GUARD_MESSAGE_SIZE / 4];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    char position[48] = "";
    if (site->at)
        locate(site, position, sizeof position);
    if (!site->name)
        guard_fail(site->guard, "%s%s: error: %s", site->module->file_name, position, cause);
    guard_fail(site->guard, "%s%s: error: in %s '%.1000s': %s", site->module->file_name, position,
               site->is_function ? "function" : "global", site->name, cause);
}

const char *llvm_c_string(const llvm_site *site, arena *arena, llvm_string string)
{
    const char *copy = arena_string(arena, string.text, string.length);
    if (strlen(copy) != string.length)
        llvm_fail(site, "the name or text '%.200s' holds a zero byte", copy);
    return copy;
}

/* MIPS layouts differ only in pointers and byte order, which the target decides, and in these. */
static void read_integer_alignments(llvm_reader *reader)
{
    uint8_t *alignments = reader->module->types.integer_alignments;
    const char *layout = reader->module->data_layout;
    bool aligns_i128 = *layout ? strstr(layout, "i128:128") != NULL : reader->module->pointer_size == 8;
    for (unsigned i = 0; i < COUNT_OF(reader->module->types.integer_alignments); i++)
        alignments[i] = (uint8_t)MIN(BIT(i), aligns_i128 ? 16 : 8);

    for (const char *part = layout; *part; part += strcspn(part, "-"), part += *part == '-') {
        if (*part != 'i')
            continue;
        char *end;
        unsigned long width = strtoul(part + 1, &end, 10);
        unsigned long alignment = *end == ':' ? strtoul(end + 1, NULL, 10) : 0;
        if (!is_power_of_two(alignment) || alignment < 8 || alignment > 128)
            llvm_fail(&reader->site, "the data layout '%.200s' is malformed", layout);
        if (is_power_of_two(width) && width >= 8 && width <= 128)
            alignments[trailing_zeros(width / 8)] = (uint8_t)(alignment / 8);
    }
}

void llvm_choose_target(llvm_reader *reader)
{
    reader->choose(reader->module, reader->choose_data);
    reader->pointer = type_integer(8 * reader->module->pointer_size);
    read_integer_alignments(reader);
    for (unsigned i = 0; i < COUNT_OF(reader->swap_results); i++)
        reader->swap_results[i] = llvm_structure_type(reader, (type_id[]){type_integer(8U << i), TYPE_I1}, 2, false);
    llvm_prepare_coercions(reader);
}

void llvm_refuse_type(const llvm_site *site, type_id type)
{
    switch (type) {
    case LLVM_OPAQUE: llvm_fail(site, "an opaque type has no layout");
    case LLVM_TOKEN: llvm_fail(site, "the type 'token' is not supported");
    case LLVM_FOREIGN:
        llvm_fail(site, "types of other targets (x86_fp80, ppc_fp128, x86_mmx, x86_amx, target) are not supported");
    case LLVM_ADDRESS_SPACE: llvm_fail(site, "address spaces other than 0 are not supported");
    case LLVM_SCALABLE: llvm_fail(site, "scalable vectors are not supported");
    case LLVM_TOO_WIDE:
        llvm_fail(site, "integers of more than %d bits and vectors of more than %d lanes are not supported",
                  TYPE_WIDTH_LIMIT, TYPE_LANES_LIMIT);
    case LLVM_TOO_LARGE: llvm_fail(site, "a type is too large, or nested more than %d deep", TYPE_DEPTH_LIMIT);
    default: llvm_fail(site, "a void, label, metadata or function type stands where the type of a value is needed");
    }
}

type_id llvm_integer_type(const llvm_site *site, uint64_t width)
{
    if (!width)
        llvm_fail(site, "an integer type has no bits");
    return width > TYPE_WIDTH_LIMIT ? LLVM_TOO_WIDE : type_integer((unsigned)width);
}

/* What an aggregate or vector becomes when it holds a type of KIND_VOID. */
static type_id unusable(type_id member)
{
    return member >= LLVM_OPAQUE ? member : LLVM_OPAQUE;
}

type_id llvm_vector_type(const llvm_site *site, type_id lane, uint64_t count)
{
    if (!count || type_is_aggregate(lane) || type_lanes(lane))
        llvm_fail(site, "a vector needs at least one lane, of a scalar type");
    if (type_kind_of(lane) == KIND_VOID)
        return unusable(lane);
    return count > TYPE_LANES_LIMIT ? LLVM_TOO_WIDE : type_vector(lane, (unsigned)count);
}

type_id llvm_array_type(llvm_reader *reader, type_id element, uint64_t count)
{
    if (type_kind_of(element) == KIND_VOID)
        return unusable(element);
    type_id type = type_array(&reader->module->types, reader->arena, element, count);
    return type == TYPE_VOID ? LLVM_TOO_LARGE : type;
}

type_id llvm_structure_type(llvm_reader *reader, const type_id *members, uint32_t count, bool packed)
{
    for (uint32_t i = 0; i < count; i++) {
        if (type_kind_of(members[i]) == KIND_VOID)
            return unusable(members[i]);
    }
    type_id type = type_structure(&reader->module->types, reader->arena, members, count, packed);
    return type == TYPE_VOID ? LLVM_TOO_LARGE : type;
}

uint8_t llvm_alignment(const llvm_site *site, uint64_t bytes)
{
    if (!is_power_of_two(bytes) || bytes > BIT(32))
        llvm_fail(site, "the alignment %" PRIu64 " is not a power of two up to 2^32", bytes);
    return (uint8_t)MIN(trailing_zeros(bytes), 31);
}

void llvm_check_convention(const llvm_site *site, uint64_t convention)
{
    /* Any callee may follow C's rules for these, as LLVM's own MIPS target has it. */
    enum { C = 0, FAST = 8, COLD = 9, PRESERVE_MOST = 14, PRESERVE_ALL = 15, CXX_FAST_TLS = 17 };
    const uint64_t plain = BIT(C) | BIT(FAST) | BIT(COLD) | BIT(PRESERVE_MOST) | BIT(PRESERVE_ALL) | BIT(CXX_FAST_TLS);
    static const char names[][16] = {[10] = "ghccc",  [13] = "anyregcc",    [16] = "swiftcc",
                                     [18] = "tailcc", [20] = "swifttailcc", [21] = "preserve_nonecc"};
    if (convention < 64 && plain >> convention & 1)
        return;
    if (convention < COUNT_OF(names) && *names[convention])
        llvm_fail(site, "the calling convention '%s' is not supported", names[convention]);
    llvm_fail(site, "the calling convention 'cc %" PRIu64 "' is not supported", convention);
}
