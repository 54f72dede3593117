/* Reads .gnu_attribute, by which an object tells the linker of its conventions. */
#include "asm/directives/statement.h"
#include "asm/values/symbol.h"
#include "obj/description.h"

enum { ATTRIBUTE_FP_ABI = 4, ATTRIBUTE_MSA_ABI = 8, ATTRIBUTE_COMPATIBILITY = 32 };

static uint32_t read_attribute_tag(assembler *as)
{
    const char *start = as->at;
    asm_name name = asm_read_word(as);
    if (asm_name_is(name, "Tag_GNU_MIPS_ABI_FP"))
        return ATTRIBUTE_FP_ABI;
    if (asm_name_is(name, "Tag_GNU_MIPS_ABI_MSA"))
        return ATTRIBUTE_MSA_ABI;
    as->at = start;
    return (uint32_t)asm_read_bounded(as, 1, UINT32_MAX);
}

void asm_directive_attribute(assembler *as, int unused)
{
    enum { ATTRIBUTE_LIMIT = 256 };
    (void)unused;
    obj_attribute attribute = {.tag = read_attribute_tag(as)};
    asm_expect(as, ',');
    if (asm_peek(as) != '"')
        attribute.number = (uint32_t)asm_read_constant(as);
    if (asm_peek(as) == '"' || (attribute.tag == ATTRIBUTE_COMPATIBILITY && asm_accept(as, ',')))
        attribute.text = asm_read_string(as);
    if (attribute.tag == ATTRIBUTE_FP_ABI) {
        as->has_fp_abi = true;
        as->fp_abi = attribute.number;
        return;
    }
    uint32_t place = 0;
    while (place < as->attributes.count && as->attributes.items[place].tag < attribute.tag)
        place++;
    if (place == as->attributes.count || as->attributes.items[place].tag != attribute.tag) {
        if (as->attributes.count == ATTRIBUTE_LIMIT)
            asm_fail(as, as->statement, "an object takes at most %d attributes", ATTRIBUTE_LIMIT);
        PUSH(as->arena, as->attributes, attribute);
        obj_attribute *slot = &as->attributes.items[place];
        memmove(slot + 1, slot, (as->attributes.count - 1 - place) * sizeof *slot);
    }
    as->attributes.items[place] = attribute;
}
