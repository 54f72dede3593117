/* Applies annotations, through which C source can give a function a string attribute that clang would otherwise drop.
 *
 * __attribute__((annotate("hilo:KEY"))) or annotate("hilo:KEY=VALUE") sets such an attribute.  All other annotations
 * are ignored. */
#include "llvm/attributes.h"

static bool is_annotation_data(const ir_symbol *symbol)
{
    return symbol->kind < IR_ALIAS && symbol->section && strcmp(symbol->section, "llvm.metadata") == 0;
}

static void add_property(llvm_reader *reader, ir_symbol *function, const char *text)
{
    size_t length = strcspn(text, "=");
    ir_properties properties = {0};
    PUSH(reader->arena, properties.list,
         (ir_property){arena_string(reader->arena, text, length), text + length + (text[length] == '=')});
    for (uint32_t i = 0; function->properties && i < function->properties->list.count; i++)
        PUSH(reader->arena, properties.list, function->properties->list.items[i]);
    function->properties = llvm_share_properties(reader, &properties);
}

void llvm_apply_annotations(llvm_reader *reader)
{
    static const char prefix[] = "hilo:";
    enum { MOST_PROPERTIES = 256 }; /* each addition copies the list */
    FOR_EACH (const llvm_annotation, annotation, reader->annotations) {
        ir_symbol *function = ir_symbol_at(reader->module, annotation->symbol);
        const ir_symbol *holder = ir_symbol_at(reader->module, annotation->text);
        if (function->kind != IR_FUNCTION || holder->kind != IR_VARIABLE || !holder->is_defined ||
            holder->data->length < sizeof prefix || memcmp(holder->data->bytes, prefix, sizeof prefix - 1) != 0)
            continue;
        if (function->properties && function->properties->list.count >= MOST_PROPERTIES)
            ir_refuse(reader->site.guard, reader->module, annotation->symbol, "it has too many attributes");
        add_property(reader, function, (const char *)holder->data->bytes + sizeof prefix - 1);
    }
    /* Their strings stand in a section that is never written. */
    FOR_EACH (ir_symbol, symbol, reader->module->symbols) {
        if (is_annotation_data(symbol)) {
            symbol->is_defined = false;
            symbol->linkage = LINKAGE_EXTERNAL;
        }
    }
}
