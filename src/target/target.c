/* Works out a whole target from a request, with GCC's rules for defaults and for what cannot be combined. */
#include "target/request.h"

typedef struct resolver {
    target target;
    target_triple triple;
    const target_request *module, *flags;
    target_blame blame;
} resolver;

/* A flag overrides what the module says. */
static bool choice(const resolver *self, target_feature feature, bool by_default)
{
    feature_state state = self->flags->features[feature];
    state = state ? state : self->module->features[feature];
    return state ? state == FEATURE_IS_ON : by_default;
}

static bool is_on(const resolver *self, target_feature feature)
{
    return choice(self, feature, false);
}

/* A feature that only the module turns on yields to a flag that it conflicts with.  One that a flag turns on does not.
 */
static bool is_flagged(const resolver *self, target_feature feature)
{
    return self->flags->features[feature] == FEATURE_IS_ON;
}

static void require(const resolver *self, bool holds, const char *what)
{
    if (!holds)
        target_refuse(self->blame, "%s, which %s is not", what, self->target.cpu->name);
}

static unsigned release_of(const target *target)
{
    return architecture_release(target->cpu->architecture);
}

static bool has_trait(const resolver *self, cpu_trait trait)
{
    return self->target.cpu->traits & trait;
}

static void resolve_extensions(resolver *self)
{
    target *target = &self->target;
    /* GCC uses these only when asked, as they depend on the FP mode. */
    target->extensions = target->cpu->extensions & ~(uint32_t)(ASE_MSA | ASE_MDMX | ASE_MIPS3D);
    uint32_t refused = 0;
    for (target_feature feature = 0; feature < FEATURE_COUNT; feature++) {
        target->extensions |= is_on(self, feature) ? feature_describe(feature)->extension : 0;
        refused |= choice(self, feature, true) ? 0 : feature_describe(feature)->extension;
    }
    target->extensions |= target->extensions & ASE_DSPR3 ? ASE_DSPR2 : 0;
    target->extensions |= target->extensions & ASE_DSPR2 ? ASE_DSP : 0;
    target->extensions &= ~refused;
    target->extensions &= target->extensions & ASE_DSP ? ~0U : ~(uint32_t)(ASE_DSPR2 | ASE_DSPR3);
    if (target->extensions & (ASE_DSP | ASE_MSA))
        require(self, release_of(target) >= 2, "DSP and MSA need a processor of release 2 or later");

    if (is_on(self, FEATURE_MIPS16)) {
        require(self, release_of(target) < 6, "MIPS16 needs a processor before release 6");
        target->encoding = ENCODING_MIPS16;
    } else if (is_on(self, FEATURE_MICROMIPS)) {
        target->encoding = ENCODING_MICROMIPS;
    }
}

static fpr_mode choose_fpr_mode(const resolver *self)
{
    const target *target = &self->target;
    if (!target->abi->has_fpr_modes) {
        if (is_flagged(self, FEATURE_FP32) || is_flagged(self, FEATURE_FPXX))
            target_refuse(self->blame, "FP32 and FPXX are modes of the o32 ABI alone");
        return FPR_64;
    }
    /* Release 6 lacks FP32, and an assembler refuses that mode even for code with soft float. */
    if (target->float_abi != FLOAT_HARD)
        return target->float_abi == FLOAT_SOFT && release_of(target) == 6 ? FPR_64 : FPR_32;
    if (target->extensions & ASE_MSA) {
        if (is_flagged(self, FEATURE_FP32) || is_flagged(self, FEATURE_FPXX))
            target_refuse(self->blame, "MSA needs 64-bit FP registers (-mfp64)");
        return FPR_64;
    }
    if (is_on(self, FEATURE_FP64)) {
        require(self, release_of(target) >= 2, "FP64 on o32 needs a processor of release 2 or later");
        return FPR_64;
    }
    if (is_flagged(self, FEATURE_FPXX))
        require(self, target->cpu->architecture != ARCH_MIPS1, "FPXX needs a processor of MIPS II or later");
    if (is_on(self, FEATURE_FPXX) && target->cpu->architecture != ARCH_MIPS1)
        return FPR_XX;
    if (is_on(self, FEATURE_FP32))
        require(self, release_of(target) < 6, "FP32 needs a processor before release 6");
    return release_of(target) == 6 ? FPR_64 : FPR_32;
}

static void resolve_floats(resolver *self)
{
    target *target = &self->target;
    bool is_release6 = release_of(target) == 6;
    /* IR that names its processor has also said all that it means to of floating point, whatever a kit assumes. */
    uint32_t floats = self->triple.is_hosted || !self->module->cpu ? self->triple.traits : 0;
    bool single =
        choice(self, FEATURE_SINGLE_FLOAT, has_trait(self, CPU_SINGLE_FLOAT) || (floats & TRIPLE_SINGLE_FLOAT));
    target->float_abi = choice(self, FEATURE_SOFT_FLOAT, floats & TRIPLE_SOFT_FLOAT) ? FLOAT_SOFT
                        : single                                                     ? FLOAT_SINGLE
                                                                                     : FLOAT_HARD;
    if (target->extensions & ASE_MSA && target->float_abi != FLOAT_HARD)
        target_refuse(self->blame, "MSA needs hard double-precision floating point");
    target->fpr_mode = choose_fpr_mode(self);
    target->odd_singles =
        !target->abi->has_fpr_modes || ((release_of(target) >= 1 || target->cpu->family == FAMILY_R5900) &&
                                        !choice(self, FEATURE_NO_ODD_SINGLES, target->fpr_mode == FPR_XX));
    target->nan2008 =
        choice(self, FEATURE_NAN2008, is_release6 || (has_trait(self, CPU_NAN2008) && target->float_abi != FLOAT_SOFT));
    target->abs2008 = choice(self, FEATURE_ABS2008, is_release6);
    if (is_release6 && !(target->nan2008 && target->abs2008))
        target_refuse(self->blame, "release 6 has no legacy NaNs");
}

static void resolve_addressing(resolver *self, const target_request *flags)
{
    target *target = &self->target;
    target->sym32 = is_on(self, FEATURE_SYM32);
    bool has_wide_symbols = abi_has_wide_pointers(target->abi) && !target->sym32;
    bool is_static = !flags->pic && !self->triple.is_hosted;
    /* LLVM keeps abicalls on bare metal where it can, and GCC does not. */
    target->abicalls =
        !choice(self, FEATURE_NO_ABICALLS, is_static && target->abi->is_gcc_only) && !(is_static && has_wide_symbols);
    if (flags->pic && !target->abicalls)
        target_refuse(self->blame, "position-independent code needs -mabicalls");
    /* A PLT cannot reach 64-bit addresses, so such executables use the GOT throughout. */
    bool is_executable = !flags->pic || is_on(self, FEATURE_NO_SHARED);
    target->pic = target->abicalls && (!is_executable || has_wide_symbols);
    target->plt = !target->pic && (!target->abicalls || choice(self, FEATURE_PLT, !is_on(self, FEATURE_NO_SHARED)));
    target->xgot = is_on(self, FEATURE_XGOT);
    target->hides_code = is_on(self, FEATURE_HIDDEN_CODE);
    target->long_calls = is_on(self, FEATURE_LONG_CALLS);
    target->pairs_halves = is_on(self, FEATURE_PAIRED_HALVES) && !target->pic && !target->abi->has_rela;
    target->interlinks = is_on(self, FEATURE_INTERLINK);
    target->has_local_small_data = !is_on(self, FEATURE_NO_LOCAL_SDATA);
    target->has_external_small_data = !is_on(self, FEATURE_NO_EXTERN_SDATA);
    target->small_section_limit = target->abicalls ? 0 : flags->small_data_limit;
    target->small_data_limit = is_on(self, FEATURE_NO_GPOPT) ? 0 : target->small_section_limit;
}

static uint32_t integer_capabilities(const resolver *self)
{
    const cpu_info *cpu = self->target.cpu;
    unsigned release = architecture_release(cpu->architecture);
    bool is_mips2 = cpu->architecture != ARCH_MIPS1;
    /* Linux emulates ll and sc where they are missing, but not lld and scd. */
    bool has_linked_load = (is_mips2 && cpu->family != FAMILY_R5900) ||
                           (self->triple.is_hosted && !abi_has_wide_registers(self->target.abi));
    uint32_t capabilities = 0;
    capabilities |= is_mips2 ? HAS_DOUBLE_ACCESS : 0;
    capabilities |= choice(self, FEATURE_LLSC, has_linked_load) ? HAS_LINKED_LOAD : 0;
    bool has_sync = is_mips2 || cpu->family == FAMILY_R3900 || has_linked_load;
    capabilities |= choice(self, FEATURE_LLSC, has_sync) ? HAS_SYNC : 0;
    capabilities |= release >= 1 ? HAS_CLZ : 0;
    capabilities |= release >= 2 ? HAS_RELEASE2 : 0;
    capabilities |= release >= 2 && is_on(self, FEATURE_SYNCI) ? HAS_SYNCI : 0;
    if (self->target.encoding == ENCODING_STANDARD) {
        capabilities |= release == 6 ? HAS_SHIFT_ADD : 0;
        capabilities |= release == 6 && !is_on(self, FEATURE_NO_COMPACT) ? HAS_COMPACT_BRANCHES : 0;
        capabilities |= cpu->family >= FAMILY_OCTEON && cpu->family <= FAMILY_OCTEON3 ? HAS_OCTEON : 0;
    }
    if (release == 6)
        return capabilities | HAS_RELEASE6 | (is_on(self, FEATURE_STRICT_ALIGN) ? 0 : HAS_MISALIGNED_ACCESS);
    capabilities |= HAS_PARTIAL_ACCESS;
    capabilities |= release >= 1 ? HAS_MUL | (is_on(self, FEATURE_NO_INTEGER_MADD) ? 0 : HAS_MADD) : 0;
    capabilities |= cpu->architecture >= ARCH_MIPS4 ? HAS_CONDITIONAL_MOVE | HAS_INTEGER_MOVE : 0;
    capabilities |= has_trait(self, CPU_INTEGER_MOVE) ? HAS_INTEGER_MOVE : 0;
    bool is_favoured = (self->target.tune->traits & CPU_LIKELY) || has_trait(self, CPU_ERRATUM_R10000) ||
                       is_on(self, FEATURE_FIX_R10000);
    if (is_mips2 && self->target.encoding == ENCODING_STANDARD && choice(self, FEATURE_BRANCH_LIKELY, is_favoured))
        capabilities |= HAS_BRANCH_LIKELY;
    return capabilities;
}

static uint32_t float_capabilities(const resolver *self)
{
    const cpu_info *cpu = self->target.cpu;
    if (self->target.float_abi == FLOAT_SOFT || cpu->architecture < ARCH_MIPS4 || cpu->architecture == ARCH_MIPS32 ||
        release_of(&self->target) == 6)
        return 0;
    return (is_on(self, FEATURE_NO_INDEXED) ? 0 : HAS_INDEXED_FLOAT) |
           (has_trait(self, CPU_FUSES) || is_on(self, FEATURE_NO_MADD4) ? 0 : HAS_FLOAT_MADD);
}

static void resolve_workarounds(resolver *self)
{
    static const struct {
        target_feature feature;
        cpu_trait implied_by;
        erratum erratum;
    } workarounds[] = {
        {FEATURE_FIX_VR4300, 0, FIX_VR4300},
        {FEATURE_FIX_LOONGSON3, 0, FIX_LOONGSON3_LLSC},
        {FEATURE_FIX_24K, 0, FIX_24K},
        {FEATURE_FIX_DADDI, 0, FIX_DADDI},
        {FEATURE_FIX_R5900, CPU_ERRATUM_R5900, FIX_R5900},
        {FEATURE_FIX_R4000, CPU_ERRATUM_R4000, FIX_R4000},
        {FEATURE_FIX_R4400, CPU_ERRATUM_R4400, FIX_R4000},
        {FEATURE_FIX_R10000, CPU_ERRATUM_R10000, FIX_R10000},
    };
    target *target = &self->target;
    /* No processor with these faults runs compressed code or release 6. */
    bool is_affected = target->encoding == ENCODING_STANDARD && release_of(target) < 6;
    for (size_t i = 0; is_affected && i < COUNT_OF(workarounds); i++) {
        if (choice(self, workarounds[i].feature, has_trait(self, workarounds[i].implied_by)))
            target->errata |= workarounds[i].erratum;
    }
    if ((target->errata & FIX_R10000) && target_has(target, HAS_LINKED_LOAD))
        require(self, target_has(target, HAS_BRANCH_LIKELY), "-mfix-r10000 needs a processor with branch-likely");

    bool traps = target_has(target, HAS_DOUBLE_ACCESS) &&
                 choice(self, FEATURE_DIVIDE_TRAPS, !(self->triple.traits & TRIPLE_NO_TRAPS));
    target->division_check = !choice(self, FEATURE_CHECK_DIVISION, true) ? DIVISION_UNCHECKED
                             : traps                                     ? DIVISION_TRAPS
                                                                         : DIVISION_BREAKS;
}

/* The flags that change how functions are called. */
static void resolve_calls(resolver *self, const target_request *flags)
{
    /* $0 to $3 and $f0 to $f3, which include the results; $25 to $31; and in MIPS16, $24 for comparisons. */
    target *target = &self->target;
    uint64_t special = low_mask(4) | low_mask(4) << 32 | low_mask(7) << 25 | target_argument_registers(target);
    special |= target->encoding == ENCODING_MIPS16 ? BIT(24) : 0;
    /* $gp, $sp, $fp and $ra. */
    uint64_t wrong =
        (flags->call_saved_registers & special & ~BIT(30)) | (flags->call_used_registers & low_mask(4) << 28);
    if (wrong)
        target_refuse(self->blame, "register $%s%u has a fixed role in calls, which no flag can change",
                      (uint32_t)wrong ? "" : "f", trailing_zeros(wrong) % 32);
    target->call_saved_registers = flags->call_saved_registers;
    target->call_used_registers = flags->call_used_registers;
    target->flush_function = flags->flush_function;
    target->passes_ra_address = is_on(self, FEATURE_MCOUNT_RA_ADDRESS);
    target->hazard_jumps = is_on(self, FEATURE_JUMP_HAZARD);
    if (target->hazard_jumps && target->encoding != ENCODING_STANDARD)
        target_refuse(self->blame, "-mindirect-jump=hazard is not supported for MIPS16 or microMIPS");
    if (target->hazard_jumps)
        require(self, release_of(target) >= 2, "-mindirect-jump=hazard needs a processor of release 2 or later");
}

/* Where only the triple speaks, an extension that needs release 2 brings that release with it. */
static const cpu_info *choose_cpu(const resolver *self)
{
    if (self->flags->cpu || self->module->cpu)
        return self->flags->cpu ? self->flags->cpu : self->module->cpu;
    architecture named = self->triple.cpu->architecture;
    bool is_wide = architecture_is_64_bit(named) || abi_has_wide_registers(self->target.abi);
    bool needs_release2 = is_on(self, FEATURE_DSP) || is_on(self, FEATURE_DSPR2) || is_on(self, FEATURE_DSPR3) ||
                          is_on(self, FEATURE_MSA);
    if (needs_release2 && !self->triple.names_cpu)
        return cpu_generic(is_wide ? ARCH_MIPS64R2 : ARCH_MIPS32R2);
    if (is_wide == architecture_is_64_bit(named))
        return self->triple.cpu;
    return cpu_generic(named == ARCH_MIPS32R6 ? ARCH_MIPS64R6 : ARCH_MIPS64);
}

target target_resolve(const target_request *module, const target_request *flags, target_blame blame)
{
    resolver self = {
        .triple = flags->triple.cpu ? flags->triple : module->triple, .module = module, .flags = flags, .blame = blame};
    target *target = &self.target;
    target->abi = target_requested_abi(module, flags);
    target->big_endian = self.triple.big_endian;
    target->cpu = choose_cpu(&self);
    target->tune = flags->tune ? flags->tune : module->tune && !flags->cpu ? module->tune : target->cpu;
    target->fixed_registers = flags->fixed_registers | module->fixed_registers;
    if (abi_has_wide_registers(target->abi))
        require(&self, architecture_is_64_bit(target->cpu->architecture), "o64, n32 and n64 need a 64-bit processor");

    resolve_extensions(&self);
    resolve_floats(&self);
    resolve_addressing(&self, flags);
    /* MIPS16 has none of what MIPS I lacks. */
    if (target->encoding != ENCODING_MIPS16)
        target->capabilities = integer_capabilities(&self) | float_capabilities(&self);
    resolve_workarounds(&self);
    resolve_calls(&self, flags);
    return self.target;
}
