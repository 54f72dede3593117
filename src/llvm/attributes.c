/* Converts LLVM's attributes into hilo's flags and parameter-passing rules, using the table in attributes.def.  Both
 * readers use it. */
#include "llvm/attributes.h"

#include "base/buffer.h"

static const struct {
    char refused[28]; /* its name if it is refused, else empty */
    uint16_t passing;
    uint32_t flags;
} attributes[] = {
#define ATTRIBUTE(id, code, name, passing, flags) [code] = {"", passing, flags},
#define REFUSED_ATTRIBUTE(code, name) [code] = {name, 0, 0},
#include "llvm/vocabulary.def"
};

/* A memory attribute has two bits for each kind of memory: read, then write.  The first two kinds are what the
 * arguments point to, and state that the program cannot reach.  The top byte is the version of the encoding. */
static uint32_t memory_flags(uint64_t value)
{
    enum { ENCODED_BITS = 56, FIRST_KINDS_BITS = 4 };
    const uint64_t reads = 0x5555555555555555;
    value &= low_mask(ENCODED_BITS);
    return (value & reads ? 0 : IR_NO_READS) | (value & ~reads ? 0 : IR_NO_WRITES) |
           (value >> FIRST_KINDS_BITS ? 0 : IR_ARGUMENT_MEMORY);
}

/* For an attribute that is too rare to have a field in every symbol. */
static void add_as_property(const llvm_site *site, llvm_attribute_set *set, const char *key, unsigned long long value)
{
    arena *arena = site->module->arena;
    PUSH(arena, set->properties.list, (ir_property){key, arena_printf(arena, "%llu", value)});
}

void llvm_add_attribute(const llvm_site *site, llvm_attribute_set *set, uint64_t code, uint64_t value)
{
    if (code >= COUNT_OF(attributes))
        return;
    if (*attributes[code].refused)
        llvm_fail(site, "the attribute '%s' is not supported", attributes[code].refused);
    set->passing |= attributes[code].passing;
    set->flags |= attributes[code].flags;
    if (code == ATTRIBUTE_ALIGN)
        set->alignment = value;
    else if (code == ATTRIBUTE_BYVAL || code == ATTRIBUTE_ELEMENTTYPE)
        set->pointee = (type_id)value;
    else if (code == ATTRIBUTE_MEMORY)
        set->flags |= memory_flags(value);
    else if (code == ATTRIBUTE_DEREFERENCEABLE)
        set->dereferenceable = value;
    else if (code == ATTRIBUTE_CAPTURES && !value)
        set->passing |= PASS_NO_CAPTURE;
    else if (code == ATTRIBUTE_ALIGNSTACK)
        add_as_property(site, set, "alignstack", BIT(llvm_alignment(site, value)));
    else if (code == ATTRIBUTE_ALLOCSIZE)
        add_as_property(site, set, "allocsize", value);
}

ir_passing llvm_passing(const llvm_site *site, const llvm_attribute_set *set)
{
    const type_table *types = &site->module->types;
    if (!(set->passing & PASS_BY_VALUE)) {
        uint32_t stated = set->alignment ? llvm_alignment(site, set->alignment) : 0U;
        uint64_t element_size =
            type_kind_of(set->pointee) == KIND_VOID ? set->dereferenceable : type_size(types, set->pointee);
        return (ir_passing){set->passing | stated << PASS_ALIGNMENT_SHIFT, (uint32_t)MIN(element_size, INT32_MAX)};
    }
    uint64_t size = type_size(types, llvm_value_type(site, set->pointee));
    if (size > INT32_MAX)
        llvm_fail(site, "an argument of 2 GiB or more is passed by value");
    uint32_t alignment = llvm_alignment(site, set->alignment ? set->alignment : type_alignment(types, set->pointee));
    return (ir_passing){set->passing | alignment << PASS_ALIGNMENT_SHIFT, (uint32_t)size};
}

void llvm_set_parameter(arena *arena, llvm_attributes *attributes, uint32_t index, ir_passing passing)
{
    if (!passing.flags && !passing.size)
        return;
    while (attributes->parameters.count <= index)
        PUSH(arena, attributes->parameters, (ir_passing){0});
    attributes->parameters.items[index] = passing;
}

const ir_properties *llvm_share_properties(llvm_reader *reader, const ir_properties *properties)
{
    return ir_share_properties(&reader->properties, reader->arena, properties);
}
