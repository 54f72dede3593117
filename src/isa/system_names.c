/* The table of names for control registers: those of coprocessor 0, the FPU, rdhwr and MSA.  Each row says which
 * processors know the name. */
#include "isa/system_names.h"

/* Sets of isa_system_names. */
enum {
    R3000 = 1 << SYSTEM_R3000,
    R3900 = 1 << SYSTEM_R3900,
    R4000 = 1 << SYSTEM_R4000,
    R5900 = 1 << SYSTEM_R5900,
    R2 = 1 << SYSTEM_MIPS32R2,
    SB1 = 1 << SYSTEM_SB1,
    XLR = 1 << SYSTEM_XLR,
    GENERIC = 1 << SYSTEM_MIPS32 | R2,
    MIPS32 = GENERIC | SB1 | XLR,
    OLD = R3000 | R3900 | R4000 | R5900,
    MODERN = R4000 | R5900 | MIPS32,
    TLB = R3000 | MODERN,
    ALL = OLD | MIPS32,
};

typedef struct system_register {
    uint8_t class, number, select;
    uint16_t known_to;
    char name[18];
} system_register;

#define COP0(number, select, name, known_to) {ISA_COP0, number, select, known_to, "c0_" name}
/* One of an array of like registers, which is written with its select. */
#define NTH(number, select, name, known_to) COP0(number, select, name "," #select, known_to)
#define SELECTS_FROM_2(number, name, known_to)                                                                         \
    NTH(number, 2, name, known_to), NTH(number, 3, name, known_to), NTH(number, 4, name, known_to),                    \
        NTH(number, 5, name, known_to), NTH(number, 6, name, known_to), NTH(number, 7, name, known_to)

static const system_register registers[] = {
    COP0(0, 0, "index", TLB),
    COP0(0, 1, "mvpcontrol", R2),
    COP0(0, 2, "mvpconf0", R2),
    COP0(0, 3, "mvpconf1", R2),
    COP0(1, 0, "random", TLB),
    COP0(1, 1, "vpecontrol", R2),
    COP0(1, 2, "vpeconf0", R2),
    COP0(1, 3, "vpeconf1", R2),
    COP0(1, 4, "yqmask", R2),
    COP0(1, 5, "vpeschedule", R2),
    COP0(1, 6, "vpeschefback", R2),
    COP0(2, 0, "entrylo", R3000),
    COP0(2, 0, "entrylo0", MODERN),
    COP0(2, 1, "tcstatus", R2),
    COP0(2, 2, "tcbind", R2),
    COP0(2, 3, "tcrestart", R2),
    COP0(2, 4, "tchalt", R2),
    COP0(2, 5, "tccontext", R2),
    COP0(2, 6, "tcschedule", R2),
    COP0(2, 7, "tcschefback", R2),
    COP0(3, 0, "entrylo1", MODERN),
    COP0(3, 0, "config", R3900),
    COP0(4, 0, "context", TLB),
    COP0(4, 1, "contextconfig", R2),
    COP0(5, 0, "pagemask", MODERN),
    COP0(5, 1, "pagegrain", R2),
    COP0(6, 0, "wired", MODERN),
    COP0(6, 1, "srsconf0", R2),
    COP0(6, 2, "srsconf1", R2),
    COP0(6, 3, "srsconf2", R2),
    COP0(6, 4, "srsconf3", R2),
    COP0(6, 5, "srsconf4", R2),
    COP0(7, 0, "cache", R3900),
    COP0(7, 0, "hwrena", R2),
    COP0(8, 0, "badvaddr", ALL),
    COP0(9, 0, "count", MODERN),
    COP0(9, 6, "extintreq", XLR),
    COP0(9, 7, "extintmask", XLR),
    COP0(10, 0, "entryhi", TLB),
    COP0(11, 0, "compare", MODERN),
    COP0(12, 0, "sr", OLD),
    COP0(12, 0, "status", MIPS32),
    COP0(12, 1, "intctl", R2),
    COP0(12, 2, "srsctl", R2),
    COP0(12, 3, "srsmap", R2),
    COP0(13, 0, "cause", ALL),
    COP0(14, 0, "epc", ALL),
    COP0(15, 0, "prid", ALL),
    COP0(15, 1, "ebase", R2 | XLR),
    COP0(16, 0, "config", MODERN),
    COP0(16, 0, "debug", R3900),
    COP0(16, 1, "config1", MIPS32),
    COP0(16, 2, "config2", GENERIC | XLR),
    COP0(16, 3, "config3", GENERIC | XLR),
    COP0(16, 7, "procid2", XLR),
    COP0(17, 0, "depc", R3900),
    COP0(17, 0, "lladdr", R4000 | MIPS32),
    COP0(18, 0, "watchlo", R4000 | MIPS32),
    COP0(18, 1, "watchlo,1", MIPS32),
    COP0(19, 0, "watchhi", R4000 | MIPS32),
    COP0(19, 1, "watchhi,1", MIPS32),
    COP0(20, 0, "xcontext", R4000 | MIPS32),
    COP0(23, 0, "badpaddr", R5900),
    COP0(23, 0, "debug", MIPS32),
    COP0(23, 1, "tracecontrol", R2),
    COP0(23, 2, "tracecontrol2", R2),
    COP0(23, 3, "usertracedata", R2),
    COP0(23, 3, "edebug", SB1),
    COP0(23, 4, "tracebpc", R2),
    COP0(24, 0, "depc", R5900 | MIPS32),
    COP0(25, 0, "perfcnt", R5900 | MIPS32),
    COP0(25, 1, "perfcnt,1", MIPS32),
    COP0(26, 0, "ecc", R4000),
    COP0(26, 0, "errctl", MIPS32),
    COP0(26, 1, "buserr_pa", SB1),
    COP0(27, 0, "cacheerr", R4000 | GENERIC),
    COP0(27, 0, "cacheerr_i", SB1 | XLR),
    COP0(27, 1, "cacheerr,1", GENERIC | XLR),
    COP0(27, 1, "cacheerr_d", SB1),
    COP0(27, 2, "cacheerr,2", GENERIC | XLR),
    COP0(27, 3, "cacheerr,3", GENERIC | XLR),
    COP0(27, 3, "cacheerr_d_pa", SB1),
    COP0(28, 0, "taglo", R4000 | R5900 | GENERIC),
    COP0(28, 0, "taglo_i", SB1 | XLR),
    COP0(28, 1, "datalo", GENERIC | XLR),
    COP0(28, 1, "datalo_i", SB1),
    COP0(28, 2, "taglo1", R2),
    COP0(28, 2, "taglo_d", SB1),
    COP0(28, 3, "datalo1", R2),
    COP0(28, 3, "datalo_d", SB1),
    COP0(28, 4, "taglo2", R2),
    COP0(28, 5, "datalo2", R2),
    COP0(28, 6, "taglo3", R2),
    COP0(28, 7, "datalo3", R2),
    COP0(29, 0, "taghi", R4000 | R5900 | GENERIC),
    COP0(29, 0, "taghi_i", SB1 | XLR),
    COP0(29, 1, "datahi", GENERIC | XLR),
    COP0(29, 1, "datahi_i", SB1),
    COP0(29, 2, "taghi1", R2),
    COP0(29, 2, "taghi_d", SB1),
    COP0(29, 3, "datahi1", R2),
    COP0(29, 3, "datahi_d", SB1),
    COP0(29, 4, "taghi2", R2),
    COP0(29, 5, "datahi2", R2),
    COP0(29, 6, "taghi3", R2),
    COP0(29, 7, "datahi3", R2),
    COP0(30, 0, "errorepc", MODERN),
    COP0(31, 0, "desave", MIPS32),
    SELECTS_FROM_2(18, "watchlo", GENERIC | XLR),
    SELECTS_FROM_2(19, "watchhi", GENERIC | XLR),
    SELECTS_FROM_2(25, "perfcnt", MIPS32),

    {ISA_FP_CONTROL, 0, 0, ALL, "c1_fir"},
    {ISA_FP_CONTROL, 1, 0, MIPS32, "c1_ufr"},
    {ISA_FP_CONTROL, 4, 0, MIPS32, "c1_unfr"},
    {ISA_FP_CONTROL, 25, 0, MIPS32, "c1_fccr"},
    {ISA_FP_CONTROL, 26, 0, MIPS32, "c1_fexr"},
    {ISA_FP_CONTROL, 28, 0, MIPS32, "c1_fenr"},
    {ISA_FP_CONTROL, 31, 0, ALL, "c1_fcsr"},

    {ISA_HARDWARE, 0, 0, R2, "hwr_cpunum"},
    {ISA_HARDWARE, 1, 0, R2, "hwr_synci_step"},
    {ISA_HARDWARE, 2, 0, R2, "hwr_cc"},
    {ISA_HARDWARE, 3, 0, R2, "hwr_ccres"},

    {ISA_MSA_CONTROL, 0, 0, R2, "msa_ir"},
    {ISA_MSA_CONTROL, 1, 0, R2, "msa_csr"},
    {ISA_MSA_CONTROL, 2, 0, R2, "msa_access"},
    {ISA_MSA_CONTROL, 3, 0, R2, "msa_save"},
    {ISA_MSA_CONTROL, 4, 0, R2, "msa_modify"},
    {ISA_MSA_CONTROL, 5, 0, R2, "msa_request"},
    {ISA_MSA_CONTROL, 6, 0, R2, "msa_map"},
    {ISA_MSA_CONTROL, 7, 0, R2, "msa_unmap"},
};

const char *isa_system_name(isa_system_names names, isa_class class, unsigned number, unsigned select)
{
    if (names == SYSTEM_NUMERIC)
        return NULL;
    for (const system_register *reg = registers; reg < registers + COUNT_OF(registers); reg++) {
        if (reg->number == number && reg->select == select && reg->class == class && (reg->known_to >> names & 1))
            return reg->name;
    }
    return NULL;
}

isa_register isa_find_system_register(const char *name, size_t length)
{
    /* The assembler asks about every label that starts with `$`, and few of those pass this. */
    if (length >= sizeof registers->name || (name[0] != 'c' && name[0] != 'h' && name[0] != 'm'))
        return (isa_register){0};
    for (const system_register *reg = registers; reg < registers + COUNT_OF(registers); reg++) {
        if (reg->select == 0 && (reg->known_to & R2) && memcmp(reg->name, name, length) == 0 && !reg->name[length])
            return (isa_register){1U << reg->class, reg->number};
    }
    return (isa_register){0};
}
