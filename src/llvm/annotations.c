/* Applies annotations, through which C source can give a function a string attribute that clang would otherwise drop.
 *
 * __attribute__((annotate("hilo:KEY"))) or annotate("hilo:KEY=VALUE") sets such an attribute.  Four keys stand for
 * attributes of GCC's that have no string in the IR.  All other annotations are ignored. */
#include "base/text.h"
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

/* The IR's own alignment does not tell whether the source has stated it (see placement.c). */
static void state_alignment(ir_symbol *variable, const char *digit)
{
    if (*digit && strchr("124", *digit) && !digit[1]) {
        variable->alignment = (uint32_t)(*digit - '0');
        variable->starts_on_word = false;
    }
}

static void apply(llvm_reader *reader, uint32_t index, const char *text)
{
    enum { MOST_PROPERTIES = 256 }; /* each addition copies the list */
    ir_symbol *symbol = ir_symbol_at(reader->module, index);
    if (strcmp(text, "externally_visible") == 0)
        symbol->is_retained |= symbol->is_defined;
    else if (symbol->kind == IR_VARIABLE && starts_with(text, "aligned="))
        state_alignment(symbol, text + strlen("aligned="));
    else if (symbol->kind != IR_FUNCTION)
        return;
    else if (strcmp(text, "noipa") == 0)
        symbol->is_opaque = true;
    else if (strcmp(text, "stack_protect") == 0)
        symbol->attributes |= IR_STACK_PROTECT_ALL;
    else if (symbol->properties && symbol->properties->list.count >= MOST_PROPERTIES)
        ir_refuse(reader->site.guard, reader->module, index, "it has too many attributes");
    else
        add_property(reader, symbol, text);
}

void llvm_apply_annotations(llvm_reader *reader)
{
    static const char prefix[] = "hilo:";
    FOR_EACH (const llvm_annotation, annotation, reader->annotations) {
        const ir_symbol *holder = ir_symbol_at(reader->module, annotation->text);
        if (holder->kind == IR_VARIABLE && holder->is_defined && holder->data->length >= sizeof prefix &&
            memcmp(holder->data->bytes, prefix, sizeof prefix - 1) == 0)
            apply(reader, annotation->symbol, (const char *)holder->data->bytes + sizeof prefix - 1);
    }
    /* Their strings stand in a section that is never written. */
    FOR_EACH (ir_symbol, symbol, reader->module->symbols) {
        if (is_annotation_data(symbol)) {
            symbol->is_defined = false;
            symbol->linkage = LINKAGE_EXTERNAL;
        }
    }
}
