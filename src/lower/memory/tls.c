/* Computes the address of a thread-local variable, in the cheapest of ELF's four TLS models that its linkage and the
 * relocation model allow. */
#include "isa/isa.h"
#include "lower/legalise/legaliser.h"

enum { USER_LOCAL_REGISTER = 29 };

ir_value thread_pointer(legaliser *self)
{
    ir_machine read = {.op = OP_RDHWR, .immediate = USER_LOCAL_REGISTER, .flags = MACH_VOLATILE};
    return machine_insn(self, self->address, read, NULL, 0);
}

static ir_tls_model model_of(const legaliser *self, uint32_t index)
{
    const module_plan *plan = self->unit->plan;
    const ir_symbol *symbol = ir_symbol_at(plan->module, index);
    /* MIPS16 cannot read the thread pointer. */
    if (self->target->encoding == ENCODING_MIPS16 && self->target->abicalls)
        return TLS_GENERAL_DYNAMIC;
    bool is_own = plan_binds_locally(plan, index);
    bool is_library = self->target->pic && !plan->module->pie_level;
    /* Linkers want a variable of the local dynamic model to be in the same object. */
    ir_tls_model model = is_library ? (is_own && symbol->is_defined ? TLS_LOCAL_DYNAMIC : TLS_GENERAL_DYNAMIC)
                                    : (is_own ? TLS_LOCAL_EXEC : TLS_INITIAL_EXEC);
    return MAX(model, symbol->tls_model);
}

static ir_value with_symbol(legaliser *self, unsigned op, mach_modifier modifier, uint32_t symbol, ir_value operand)
{
    ir_machine insn = {.op = op, .modifier = modifier, .reference = mach_reference(REFERS_TO_SYMBOL, symbol)};
    insn.flags = modifier == MOD_GOTTPREL ? MACH_INVARIANT : 0;
    return machine_insn(self, self->address, insn, &operand, operand != NONE);
}

ir_value thread_local_address(legaliser *self, uint32_t symbol)
{
    bool is_wide = self->address == TYPE_I64;
    unsigned add = is_wide ? OP_DADDIU : OP_ADDIU;
    ir_tls_model model = model_of(self, symbol);
    if (model == TLS_INITIAL_EXEC) {
        ir_value offset =
            with_symbol(self, is_wide ? OP_LD : OP_LW, MOD_GOTTPREL, symbol, reserved_register(self, REG_GP));
        return legal_binary(self->builder, IR_ADD, thread_pointer(self), offset);
    }
    ir_value block;
    if (model == TLS_LOCAL_EXEC) {
        block = thread_pointer(self);
    } else {
        mach_modifier entry = model == TLS_GENERAL_DYNAMIC ? MOD_TLSGD : MOD_TLSLDM;
        run argument =
            run_of(self, self->address, with_symbol(self, add, entry, symbol, reserved_register(self, REG_GP)));
        run result = call_runtime(self, RUNTIME_TLS_GET_ADDR, self->address, &argument, 1);
        block = part(self, result, 0);
    }
    if (model == TLS_GENERAL_DYNAMIC)
        return block;
    ir_value high = with_symbol(self, OP_LUI, model == TLS_LOCAL_EXEC ? MOD_TPREL_HI : MOD_DTPREL_HI, symbol, NONE);
    ir_value sum = legal_binary(self->builder, IR_ADD, block, high);
    return with_symbol(self, add, model == TLS_LOCAL_EXEC ? MOD_TPREL_LO : MOD_DTPREL_LO, symbol, sum);
}
