/* Refuses the string attributes, module flags and metadata that ask for something which hilo does not do.  A word that
 * is not in the table at all is one that LLVM's back ends would ignore too. */
#include "llvm/vocabulary.h"

static const struct {
    llvm_word_kind kind;
    char name[36], harmless[12];
} refusals[] = {
#define REFUSED(kind, name, harmless) {WORD_##kind, name, harmless},
#include "llvm/vocabulary.def"
};

static bool matches(const char *pattern, llvm_string name)
{
    size_t length = strcspn(pattern, "*");
    return (pattern[length] ? name.length >= length : name.length == length) && memcmp(name.text, pattern, length) == 0;
}

bool llvm_refuses_word(llvm_word_kind kind, llvm_string name, llvm_string value)
{
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        if (refusals[i].kind == kind && matches(refusals[i].name, name))
            return !llvm_string_is(value, refusals[i].harmless) && !llvm_string_is(value, "false");
    }
    return false;
}

void llvm_check_word(const llvm_site *site, llvm_word_kind kind, llvm_string name, llvm_string value)
{
    const char *noun = kind == WORD_PROPERTY ? "attribute" : kind == WORD_MODULE_FLAG ? "module flag" : "metadata";
    if (llvm_refuses_word(kind, name, value))
        llvm_fail(site, "the %s '%.*s' is not supported", noun, LLVM_QUOTED(name));
}

static const ir_property *find_refused(const ir_properties *properties)
{
    FOR_EACH (const ir_property, property, properties->list) {
        if (llvm_refuses_word(WORD_PROPERTY, llvm_string_of(property->key), llvm_string_of(property->value)))
            return property;
    }
    return NULL;
}

void llvm_check_properties(llvm_reader *reader)
{
    /* Symbols share their lists, of which there are few. */
    bool is_any_refused = false;
    for (uint32_t i = 0; i < reader->properties.lists.count; i++)
        is_any_refused |= find_refused(reader->properties.lists.items[i]) != NULL;
    for (uint32_t i = 0; is_any_refused && i < reader->module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(reader->module, i);
        const ir_property *refused = symbol->is_defined && symbol->properties ? find_refused(symbol->properties) : NULL;
        if (refused)
            ir_refuse(reader->site.guard, reader->module, i, "the attribute '%.200s' is not supported", refused->key);
    }
}
