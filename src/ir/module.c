/* Adding and finding a module's symbols, and refusing what they hold. */
#include "ir/module.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

uint32_t ir_declare(ir_module *module, const char *name, ir_symbol_kind kind)
{
    name_entry *entry = name_map_entry(&module->names, module->arena, name, strlen(name));
    if (entry->value == NONE) {
        entry->value = module->symbols.count;
        PUSH(module->arena, module->symbols,
             (ir_symbol){.name = name, .kind = (uint8_t)kind, .comdat = NONE, .personality = NONE});
    }
    return entry->value;
}

uint32_t ir_alias_tag_of(ir_module *module, uint32_t parent, const char *name, size_t length, uint64_t offset)
{
    if (!module->alias_tags.count)
        PUSH(module->arena, module->alias_tags, (ir_alias_tag){.name = ""});
    const uint64_t place[] = {parent, offset};
    char *key = arena_zeroed(module->arena, sizeof place + length + 1, 1);
    memcpy(key, place, sizeof place);
    memcpy(key + sizeof place, name, length);
    name_entry *entry = name_map_entry(&module->alias_tag_numbers, module->arena, key, sizeof place + length);
    if (entry->value == NONE) {
        ir_alias_tag tag = {key + sizeof place, offset, parent, module->alias_tags.items[parent].depth + 1};
        entry->value = module->alias_tags.count;
        PUSH(module->arena, module->alias_tags, tag);
    }
    return entry->value;
}

const char *ir_property_of(const ir_symbol *symbol, const char *key)
{
    if (!symbol->properties)
        return NULL;
    FOR_EACH (const ir_property, property, symbol->properties->list) {
        /* Most look-ups are for a rare attribute, and the first letter rules out nearly every key. */
        if (*property->key == *key && strcmp(property->key, key) == 0)
            return property->value;
    }
    return NULL;
}

uint64_t ir_number_property(const ir_symbol *symbol, const char *key, uint64_t otherwise)
{
    const char *value = ir_property_of(symbol, key);
    return value ? strtoull(value, NULL, 10) : otherwise;
}

void ir_refuse(guard *guard, const ir_module *module, uint32_t symbol, const char *format, ...)
{
    char cause[GUARD_MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const ir_symbol *culprit = ir_symbol_at(module, symbol);
    guard_fail(guard, "%s: error: in %s '%.1000s': %s", module->file_name,
               culprit->kind == IR_FUNCTION ? "function" : "global", culprit->name, cause);
}

const ir_properties *ir_share_properties(ir_property_pool *pool, arena *arena, const ir_properties *properties)
{
    if (!properties->list.count)
        return NULL;
    buffer *key = &pool->key;
    key->arena = arena;
    key->size = 0;
    FOR_EACH (const ir_property, property, properties->list) {
        buffer_append(key, property->key, strlen(property->key) + 1);
        buffer_append(key, property->value, strlen(property->value) + 1);
    }
    name_entry *entry = name_map_entry(&pool->numbers, arena, (const char *)key->data, key->size);
    if (entry->value == NONE) {
        entry->name = arena_copy(arena, key->data, key->size);
        entry->value = pool->lists.count;
        PUSH(arena, pool->lists, arena_copy(arena, properties, sizeof *properties));
    }
    return pool->lists.items[entry->value];
}
