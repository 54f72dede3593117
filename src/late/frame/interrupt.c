/* The entry and exit of an interrupt handler, as GCC makes them.
 *
 * The state of coprocessor 0 and the accumulators pass through $k0 and $k1, which a nested interrupt would change.
 * So they are saved before Status is written, and restored after `di`. */
#include "late/frame/frame.h"

enum { COP0_STATUS = 12, COP0_CAUSE = 13, COP0_EPC = 14 };
/* Fields of Status.  The pending level lies in Cause where the priority level lies here. */
enum {
    STATUS_ENABLE = 0,
    STATUS_MODES = 1,
    MODES_SIZE = 4,
    STATUS_MASKS = 8,
    STATUS_LEVEL = 10,
    LEVEL_SIZE = 6,
    STATUS_FPU = 29
};

/* In order from the top of the area.  The halves of further accumulators follow. */
typedef enum state_word { WORD_EPC, WORD_STATUS, WORD_HI, WORD_LO } state_word;

/* A handler's own code uses only the first accumulator, but what it calls may use all of the DSP extension's. */
static unsigned changed_accumulators(const mach_function *function)
{
    enum { DSP_ACCUMULATORS = 4 };
    if (!(function->late->written & BIT(REG_HI_LO)))
        return 0;
    FOR_EACH (const mach_site, site, function->sites) {
        if ((function->target->extensions & ASE_DSP) && (site->writes || function->late->has_assembly))
            return DSP_ACCUMULATORS;
    }
    return !target_has(function->target, HAS_RELEASE6) || (function->target->extensions & ASE_DSP);
}

uint32_t late_interrupt_state_size(const mach_function *function)
{
    if (!function->frame.interrupt.is_handler)
        return 0;
    return (WORD_HI + 2 * changed_accumulators(function)) * target_word_size(function->target);
}

static int32_t offset_of(const late_writer *writer, const frame_layout *layout, state_word word)
{
    return layout->first_step + layout->state_top - (int32_t)((word + 1) * target_word_size(writer->function->target));
}

/* An address in EPC is as wide as the registers. */
static bool is_doubleword(const late_writer *writer, unsigned number)
{
    return number == COP0_EPC && target_word_size(writer->function->target) == 8;
}

static void put_read(late_writer *writer, mach_register def, unsigned number)
{
    late_put(writer, is_doubleword(writer, number) ? OP_DMFC0 : OP_MFC0, def, REG_ZERO, REG_ZERO,
             mach_two_numbers(number, 0));
}

static void put_write(late_writer *writer, unsigned number)
{
    late_put(writer, is_doubleword(writer, number) ? OP_DMTC0 : OP_MTC0, REG_ZERO, REG_K1, REG_ZERO,
             mach_two_numbers(number, 0));
}

static void put_status_field(late_writer *writer, mach_register value, unsigned position, unsigned size)
{
    late_put(writer, OP_INS, REG_K1, REG_K1, value, mach_two_numbers(position, size))->flags = MACH_TIED;
}

void late_put_interrupt_entry(late_writer *writer, const frame_layout *layout)
{
    const mach_function *function = writer->function;
    const mach_interrupt *kind = &function->frame.interrupt;
    bool takes_level = !kind->keeps_masked && !kind->masked_sources;
    if (kind->has_shadow_registers && !kind->has_own_stack)
        late_put(writer, OP_RDPGPR, REG_SP, REG_SP, REG_ZERO, 0);
    if (takes_level)
        put_read(writer, REG_K0, COP0_CAUSE);
    put_read(writer, REG_K1, COP0_EPC);
    late_put_frame_step(writer, -layout->first_step);
    late_put_store(writer, REG_K1, REG_SP, offset_of(writer, layout, WORD_EPC));
    put_read(writer, REG_K1, COP0_STATUS);
    if (takes_level)
        late_put(writer, OP_SRL, REG_K0, REG_K0, REG_ZERO, STATUS_LEVEL);
    late_put_store(writer, REG_K1, REG_SP, offset_of(writer, layout, WORD_STATUS));

    if (takes_level)
        put_status_field(writer, REG_K0, STATUS_LEVEL, LEVEL_SIZE);
    else if (!kind->keeps_masked)
        put_status_field(writer, REG_ZERO, STATUS_MASKS, kind->masked_sources);
    if (kind->keeps_masked)
        put_status_field(writer, REG_ZERO, STATUS_ENABLE, MODES_SIZE + 1);
    else
        put_status_field(writer, REG_ZERO, STATUS_MODES, MODES_SIZE);
    /* FP registers are not saved, so their use must trap. */
    if (function->target->float_abi != FLOAT_SOFT)
        put_status_field(writer, REG_ZERO, STATUS_FPU, 1);

    bool has_dsp = function->target->extensions & ASE_DSP;
    for (unsigned i = 0; i < changed_accumulators(function); i++) {
        late_put(writer, has_dsp ? OP_DSP_MFLO : OP_MFLO, REG_K0, REG_ZERO, REG_ZERO, (int32_t)i);
        late_put_store(writer, REG_K0, REG_SP, offset_of(writer, layout, WORD_LO + 2 * i));
        late_put(writer, has_dsp ? OP_DSP_MFHI : OP_MFHI, REG_K0, REG_ZERO, REG_ZERO, (int32_t)i);
        late_put_store(writer, REG_K0, REG_SP, offset_of(writer, layout, WORD_HI + 2 * i));
    }
    put_write(writer, COP0_STATUS);
}

void late_put_interrupt_masking(late_writer *writer, const frame_layout *layout)
{
    if (!writer->function->frame.interrupt.keeps_masked) {
        late_put(writer, OP_DI, REG_ZERO, REG_ZERO, REG_ZERO, 0);
        late_put(writer, OP_EHB, REG_ZERO, REG_ZERO, REG_ZERO, 0);
    }
    bool has_dsp = writer->function->target->extensions & ASE_DSP;
    for (unsigned i = 0; i < changed_accumulators(writer->function); i++) {
        late_put_load(writer, REG_K0, REG_SP, offset_of(writer, layout, WORD_HI + 2 * i));
        late_put(writer, has_dsp ? OP_DSP_MTHI : OP_MTHI, REG_ZERO, REG_K0, REG_ZERO, (int32_t)i);
        late_put_load(writer, REG_K0, REG_SP, offset_of(writer, layout, WORD_LO + 2 * i));
        late_put(writer, has_dsp ? OP_DSP_MTLO : OP_MTLO, REG_ZERO, REG_K0, REG_ZERO, (int32_t)i);
    }
}

void late_put_interrupt_exit(late_writer *writer, const frame_layout *layout)
{
    late_put_load(writer, REG_K1, REG_SP, offset_of(writer, layout, WORD_EPC));
    put_write(writer, COP0_EPC);
    late_put_load(writer, REG_K1, REG_SP, offset_of(writer, layout, WORD_STATUS));
    late_put_frame_step(writer, layout->first_step);
    put_write(writer, COP0_STATUS);
}
