/* Records, for debug information, which register-sized parts hold the value of each source variable.  It adds no nodes
 * and no uses, so it does not affect the generated code. */
#include "lower/legalise/legaliser.h"
#include "mach/trail.h"

static void add_part(const legaliser *self, mach_part part)
{
    PUSH(self->arena, self->machine->trail->parts, part);
}

/* Until selection, a PART_VALUE names a value of the legal function. */
static void add_value(legaliser *self, ir_value source)
{
    run whole = {ir_node_at(self->source, source)->type, self->values[source].at};
    if (whole.at == NONE || type_is_aggregate(whole.type) || type_lanes(whole.type))
        return;
    if (self->address_slots && self->address_slots[source] != NONE) {
        uint8_t size = (uint8_t)target_pointer_size(self->target);
        add_part(self, (mach_part){.kind = PART_ARGUMENT, .size = size, .index = self->address_slots[source]});
        return;
    }
    uint32_t count = count_parts(self, whole.type);
    unsigned width = type_width(whole.type);
    /* The bits above a value's width are unspecified, and a debugger reads whole bytes. */
    if (width % 8 && (count > 1 || !legal_fits_unsigned(self->builder, part(self, whole, 0), width)))
        return;
    for (uint32_t i = 0; i < count; i++) {
        ir_value value = part(self, whole, self->target->big_endian ? count - 1 - i : i);
        uint8_t size = (uint8_t)(type_bits(legal_type(self->builder, value)) / 8);
        add_part(self, (mach_part){.kind = PART_VALUE, .size = size, .index = value});
    }
}

void legalise_bindings(legaliser *self)
{
    const ir_function *source = self->source;
    mach_trail *trail = self->machine->trail = NEW(self->arena, mach_trail);
    trail->first_tag = source->locations.count;
    trail->first_parts = NEW_ARRAY(self->arena, uint32_t, (size_t)source->bindings.count + 1);
    for (uint32_t i = 0; i < source->bindings.count; i++) {
        const ir_binding *binding = &source->bindings.items[i];
        if (binding->kind == BINDING_CONSTANT)
            add_part(self, (mach_part){.kind = PART_CONSTANT, .size = sizeof(int64_t), .number = binding->constant});
        else if (binding->kind == BINDING_VALUE || binding->kind == BINDING_ADDRESS)
            add_value(self, binding->value);
        trail->first_parts[i + 1] = trail->parts.count;
    }
}
