/* Looks up the first word of a statement, ignoring its case. */
#include "asm/text/keyword.h"

asm_keyword *asm_keyword_named(assembler *as, asm_name name)
{
    for (size_t i = 0; i < name.length; i++) {
        if (name.text[i] != asm_lower(name.text[i])) {
            char *lower = arena_copy(as->arena, name.text, name.length);
            for (; i < name.length; i++)
                lower[i] = asm_lower(lower[i]);
            name.text = lower;
        }
    }
    struct asm_keywords *keywords = as->keywords;
    name_entry *entry = name_map_entry(&keywords->by_name, as->arena, name.text, name.length);
    if (entry->value == NONE) {
        asm_keyword *keyword = NEW_UNSET(as->arena, asm_keyword, 1);
        const struct asm_keywords *outer = as->prelude ? as->prelude->keywords : NULL;
        uint32_t inherited = outer ? name_map_find(&outer->by_name, name.text, name.length) : NONE;
        *keyword = inherited != NONE ? *outer->entries.items[inherited]
                                     : (asm_keyword){.directive = NONE, .pseudo = NONE, .name = name};
        entry->value = keywords->entries.count;
        PUSH(as->arena, keywords->entries, keyword);
    }
    return keywords->entries.items[entry->value];
}
