/* Writes names, labels, strings and the directives that describe a target, with the quoting that GNU as needs. */
#include "emit/syntax.h"

#include "target/features.h"

#include <inttypes.h>

void emit_put_string(buffer *out, const uint8_t *bytes, size_t size)
{
    buffer_byte(out, '"');
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = bytes[i];
        if (byte == '"' || byte == '\\' || byte == '\n' || byte == '\t') {
            buffer_byte(out, '\\');
            buffer_byte(out, byte == '\n' ? 'n' : byte == '\t' ? 't' : byte);
        } else if (byte >= ' ' && byte <= '~') {
            buffer_byte(out, byte);
        } else {
            uint8_t escape[] = {'\\', '0' + (byte >> 6), '0' + (byte >> 3 & 7), '0' + (byte & 7)};
            buffer_append(out, escape, sizeof escape);
        }
    }
    buffer_byte(out, '"');
}

void emit_put_addend(buffer *out, int64_t addend)
{
    if (addend > 0)
        buffer_byte(out, '+');
    if (addend)
        buffer_decimal(out, addend);
}

static void put_numbered(buffer *out, const char *prefix, uint32_t number)
{
    buffer_text(out, prefix);
    buffer_decimal(out, number);
}

void emit_put_mark(buffer *out, uint32_t function, uint32_t number)
{
    if (number >= MARK_END) {
        put_numbered(out, number == MARK_START ? ".LFB" : number == MARK_END ? ".LFE" : ".LFN", function);
    } else {
        put_numbered(out, ".LBB", function);
        put_numbered(out, "_", number);
    }
}

void emit_put_owned(buffer *out, emit_owned kind, uint32_t function, uint32_t number)
{
    static const char *const prefixes[] = {[OWNED_TABLE] = ".LJT",
                                           [OWNED_LSDA] = ".LSDA",
                                           [OWNED_VENEER] = ".LVN",
                                           [OWNED_ANCHOR] = ".LFA",
                                           [OWNED_STUB] = ".LFS"};
    put_numbered(out, prefixes[kind], function);
    put_numbered(out, "_", number);
}

void emit_put_literal(buffer *out, const mach_literal *literal)
{
    buffer_text(out, ".LCP");
    if (literal->size > sizeof literal->bits[0])
        buffer_printf(out, "%016" PRIx64, literal->bits[1]);
    unsigned size = MIN(literal->size, sizeof literal->bits[0]);
    buffer_printf(out, "%0*" PRIx64, (int)(2 * size), literal->bits[0] & low_mask(8 * size));
}

void emit_put_pointer(buffer *out, uint32_t symbol)
{
    put_numbered(out, ".LREF", symbol);
}

static const char *fpr_mode_name(const target *target)
{
    return target->fpr_mode == FPR_64 ? "fp=64" : target->fpr_mode == FPR_XX ? "fp=xx" : "fp=32";
}

static void put_option(buffer *out, const char *directive, const char *prefix, const char *option)
{
    buffer_printf(out, "\t%s\t%s%s\n", directive, prefix, option);
}

static void put_floating_point(buffer *out, const char *directive, const target *from, const target *to, bool anew)
{
    if (anew || from->float_abi != to->float_abi) {
        put_option(out, directive, "", to->float_abi == FLOAT_SOFT ? "softfloat" : "hardfloat");
        put_option(out, directive, "", to->float_abi == FLOAT_SINGLE ? "singlefloat" : "doublefloat");
    }
    if (to->abi->has_fpr_modes && (anew || from->fpr_mode != to->fpr_mode))
        put_option(out, directive, "", fpr_mode_name(to));
    if (to->abi->has_fpr_modes && (anew || from->odd_singles != to->odd_singles))
        put_option(out, directive, to->odd_singles ? "" : "no", "oddspreg");
}

void emit_put_processor(buffer *out, const char *directive, const target *from, const target *to)
{
    /* Naming a processor resets the widths of the registers. */
    bool anew = !from || from->cpu != to->cpu;
    if (anew)
        put_option(out, directive, "arch=", to->cpu->name);
    if (anew && !abi_has_wide_registers(to->abi) && architecture_is_64_bit(to->cpu->architecture))
        put_option(out, directive, "", "gp=32");
    put_floating_point(out, directive, from, to, anew);
    uint32_t changed = to->extensions ^ (from ? from->extensions : 0);
    for (target_feature feature = 0; changed && feature < FEATURE_COUNT; feature++) {
        const feature_info *info = feature_describe(feature);
        if (changed & info->extension)
            put_option(out, directive, "", to->extensions & info->extension ? info->module_on : info->module_off);
    }
    if (!from && to->sym32)
        put_option(out, directive, "", "sym32");
}
