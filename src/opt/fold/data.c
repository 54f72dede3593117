/* Reading the contents of variables that never change. */
#include "opt/fold/folder.h"

/* The variable that an address points into, if its first value is also its last. */
static const ir_symbol *constant_at(const folder *self, ir_value value, int64_t *offset)
{
    ir_node address = fold_at(self, value);
    if (address.op != IR_ADDRESS)
        return NULL;
    const ir_symbol *symbol = ir_symbol_at(self->module, address.a);
    *offset += (int32_t)address.c;
    bool is_known = symbol->kind == IR_VARIABLE && (symbol->is_constant || symbol->is_never_written) &&
                    opt_is_final(self->module, symbol);
    return is_known && *offset >= 0 && (uint64_t)*offset <= symbol->size ? symbol : NULL;
}

/* The first reference that ends after an offset, or NULL. */
static const ir_reference *reference_from(const ir_data *data, uint64_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = data->references.count; low < high;) {
        const ir_reference *middle = &data->references.items[low + (high - low) / 2];
        if (middle->offset + middle->size <= offset)
            low = (uint32_t)(middle - data->references.items) + 1;
        else
            high = (uint32_t)(middle - data->references.items);
    }
    return low < data->references.count ? &data->references.items[low] : NULL;
}

static void copy_bytes(uint8_t *to, const ir_data *data, uint64_t offset, size_t length)
{
    for (size_t i = 0; i < length; i++)
        to[i] = offset + i < data->length ? data->bytes[offset + i] : 0;
}

ir_value fold_read_constant(folder *self, ir_value address, int64_t offset, type_id type)
{
    const ir_symbol *symbol = constant_at(self, address, &offset);
    unsigned size = type_width(type) / 8;
    if (!symbol || type_is_aggregate(type) || type_lanes(type) || type_width(type) % 8 || size > sizeof(uint64_t) ||
        size > symbol->size - (uint64_t)offset)
        return NONE;
    const ir_reference *reference = reference_from(symbol->data, (uint64_t)offset);
    if (!reference || reference->offset >= (uint64_t)offset + size) {
        uint8_t bytes[sizeof(uint64_t)];
        copy_bytes(bytes, symbol->data, (uint64_t)offset, size);
        return fold_constant(self, type, (int64_t)load_integer(bytes, size, self->module->big_endian));
    }
    if (reference->offset != (uint64_t)offset || reference->size != size || type != opt_address_type(self->owner) ||
        reference->base.symbol != NONE || reference->place.block != NONE || !fits_signed(reference->addend, 32))
        return NONE;
    return fold_floating(
        self,
        (ir_node){.op = IR_ADDRESS, .type = type, .a = reference->place.symbol, .c = (uint32_t)reference->addend});
}

const uint8_t *fold_constant_bytes(const folder *self, ir_value address, size_t most, size_t *length)
{
    int64_t offset = 0;
    const ir_symbol *symbol = constant_at(self, address, &offset);
    if (!symbol)
        return NULL;
    const ir_reference *reference = reference_from(symbol->data, (uint64_t)offset);
    uint64_t end = reference ? MAX(reference->offset, (uint64_t)offset) : symbol->size;
    *length = (size_t)MIN(end - (uint64_t)offset, most);
    uint8_t *bytes = NEW_UNSET(self->arena, uint8_t, *length + 1);
    copy_bytes(bytes, symbol->data, (uint64_t)offset, *length);
    return bytes;
}
