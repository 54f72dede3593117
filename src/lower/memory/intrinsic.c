/* Lowers the intrinsics that work on memory and addresses, such as memcpy, prefetch and clear_cache. */
#include "isa/isa.h"
#include "lower/legalise/legaliser.h"

enum { FLUSH_BOTH_CACHES = 3, PREFETCH_FOR_STORE = 1 };

static memory_place place_argument(legaliser *self, const ir_node *call, const run *arguments, unsigned index)
{
    uint32_t flags = ir_call_of(self->source, call)->arguments[index].flags;
    memory_place place = {part(self, arguments[index], 0), 0, (uint8_t)MIN(flags >> PASS_ALIGNMENT_SHIFT, 4), 0};
    place.flags = legal_equals(self->builder, part(self, arguments[3], 0), 0) ? 0 : IR_VOLATILE;
    return place;
}

static void prefetch(legaliser *self, const run *arguments)
{
    /* The hint is a second number, above the offset. */
    bool is_for_store = !legal_equals(self->builder, part(self, arguments[1], 0), 0);
    ir_value address = part(self, arguments[0], 0);
    ir_machine insn = {.op = target_has(self->target, HAS_RELEASE6) ? OP_PREF_R6 : OP_PREF};
    insn.immediate = mach_two_numbers(is_for_store ? PREFETCH_FOR_STORE : 0, 0);
    if (architecture_release(self->target->cpu->architecture) &&
        !legal_equals(self->builder, part(self, arguments[3], 0), 0))
        machine_insn(self, TYPE_VOID, insn, &address, 1);
}

/* Steps through the lines, if the processor says that they need it, and then clears the hazard of fetching. */
#define SYNCI_TEXT(d)                                                                                                  \
    ".set\tnoreorder\n\trdhwr\t$2, $1\n\tbeqz\t$2, 2f\n\t" d "subu\t$3, $0, $2\n\tand\t$4, $4, $3\n"                   \
    "1:\tsynci\t0($4)\n\t" d "addu\t$4, $4, $2\n\tsltu\t$3, $4, $5\n\tbnez\t$3, 1b\n\tnop\n\tsync\n"                   \
    "2:\tbal\t3f\n\tnop\n3:\t" d "addiu\t$31, $31, 12\n\tjr.hb\t$31\n\tnop"

/* libgcc's __clear_cache, which -mno-flush-func selects, takes the two ends of the range. */
static void call_flush_function(legaliser *self, run start, run end)
{
    if (self->target->flush_function && !*self->target->flush_function) {
        call_runtime(self, RUNTIME_FLUSH_CACHE, TYPE_VOID, (const run[]){start, end}, 2);
        return;
    }
    run size = integer_binary(self, IR_SUB, end, start);
    const run arguments[] = {start, size, run_integer(self, TYPE_I32, FLUSH_BOTH_CACHES)};
    call_runtime(self, RUNTIME_FLUSH_CACHE, TYPE_VOID, arguments, COUNT_OF(arguments));
}

static void clear_cache(legaliser *self, run start, run end)
{
    if (!target_has(self->target, HAS_SYNCI) || self->target->encoding != ENCODING_STANDARD) {
        call_flush_function(self, start, end);
        return;
    }
    set_register(self, REG_A0, part(self, start, 0));
    set_register(self, REG_A1, part(self, end, 0));
    mach_site site = {.reads = BIT(REG_A0) | BIT(REG_A1),
                      .writes = BIT(REG_V0) | BIT(REG_V1) | BIT(REG_A0) | BIT(REG_RA),
                      .text = self->address == TYPE_I64 ? SYNCI_TEXT("d") : SYNCI_TEXT("")};
    legalise_own_assembly(self, site);
}

run memory_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    switch (intrinsic) {
    case INTRINSIC_MEMSET:
    case INTRINSIC_MEMSET_INLINE:
        memory_fill(self, place_argument(self, call, arguments, 0), arguments[1], arguments[2], intrinsic);
        break;
    case INTRINSIC_PREFETCH: prefetch(self, arguments); break;
    case INTRINSIC_CLEAR_CACHE: clear_cache(self, arguments[0], arguments[1]); break;
    case INTRINSIC_PTRMASK:
        return integer_binary(self, IR_AND, arguments[0], (run){arguments[0].type, arguments[1].at});
    case INTRINSIC_LOAD_RELATIVE: {
        run entry = integer_binary(self, IR_ADD, arguments[0], integer_resize(self, arguments[1], self->address, true));
        run offset = memory_load(self, (memory_place){.base = part(self, entry, 0), .alignment = 2}, TYPE_I32);
        return integer_binary(self, IR_ADD, arguments[0], integer_resize(self, offset, self->address, true));
    }
    default:
        memory_copy(self, place_argument(self, call, arguments, 0), place_argument(self, call, arguments, 1),
                    arguments[2], intrinsic);
    }
    return no_result();
}
