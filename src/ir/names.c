/* Spells the names of symbols for an assembler. */
#include "ir/names.h"

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_plain(const char *name, bool has_prefix)
{
    if (!has_prefix && (is_digit(*name) || *name == '$' || strcmp(name, ".") == 0))
        return false;
    for (; *name; name++) {
        bool is_letter = (*name | ' ') >= 'a' && (*name | ' ') <= 'z';
        if (!is_letter && !is_digit(*name) && *name != '_' && *name != '.' && *name != '$')
            return false;
    }
    return true;
}

void ir_put_name(buffer *out, const char *prefix, const char *name)
{
    if (is_plain(name, *prefix)) {
        buffer_text(out, prefix);
        buffer_text(out, name);
        return;
    }
    buffer_byte(out, '"');
    buffer_text(out, prefix);
    for (; *name; name++) {
        /* A quoted name has no escape for it, and written as it is it would end the statement. */
        if (*name == '\n')
            guard_refuse(out->arena->guard, "a name with a line break cannot be written as assembly");
        if (*name == '"' || *name == '\\')
            buffer_byte(out, '\\');
        buffer_byte(out, (uint8_t)*name);
    }
    buffer_byte(out, '"');
}

void ir_put_symbol(buffer *out, const ir_symbol *symbol)
{
    ir_put_name(out, symbol->linkage == LINKAGE_PRIVATE ? ".L" : "", symbol->name);
}
