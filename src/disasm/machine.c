/* Chooses the processor to decode for, from a name or from an ELF header, and applies the options of -M. */
#include "disasm/machine.h"

#include "obj/description.h"

enum { FLAG_N32 = 0x20, ALL_EXTENSIONS = 2 * ASE_LOONGSON_EXT2 - 1 };

/* Code for a bare architecture may use any extension that suits it.  A vendor's processor has only its own. */
static uint32_t likely_extensions(const cpu_info *cpu)
{
    enum { RELEASE2 = ASE_DSP | ASE_DSPR2 | ASE_EVA | ASE_MT | ASE_MCU | ASE_VIRT | ASE_MSA | ASE_XPA };
    if (cpu->family != FAMILY_GENERIC)
        return cpu->extensions & ~(uint32_t)ASE_MDMX;
    bool wide = architecture_is_64_bit(cpu->architecture);
    switch (architecture_release(cpu->architecture)) {
    case 0: return 0;
    case 1: return wide ? ASE_MIPS3D | ASE_MDMX : ASE_SMARTMIPS;
    case 6: return RELEASE2 | ASE_DSPR3 | ASE_CRC | ASE_GINV;
    default: return RELEASE2 | ASE_MIPS3D | (wide ? 0 : ASE_SMARTMIPS);
    }
}

static isa_system_names cop0_names(const cpu_info *cpu)
{
    static const uint8_t of_family[FAMILY_COUNT] = {
        [FAMILY_R3900] = SYSTEM_R3900,
        [FAMILY_R5900] = SYSTEM_R5900,
        [FAMILY_SB1] = SYSTEM_SB1,
        [FAMILY_XLR] = SYSTEM_XLR,
        [FAMILY_INTERAPTIV_MR2] = SYSTEM_MIPS32R2,
    };
    unsigned release = architecture_release(cpu->architecture);
    if (cpu->family != FAMILY_GENERIC)
        return of_family[cpu->family];
    if (release)
        return release == 1 ? SYSTEM_MIPS32 : SYSTEM_MIPS32R2;
    return cpu->architecture == ARCH_MIPS1   ? SYSTEM_R3000
           : cpu->architecture == ARCH_MIPS3 ? SYSTEM_R4000
                                             : SYSTEM_NUMERIC;
}

static isa_system_names fp_control_names(const cpu_info *cpu)
{
    if (cpu->family == FAMILY_R3900)
        return SYSTEM_NUMERIC;
    return architecture_release(cpu->architecture) ? SYSTEM_MIPS32 : SYSTEM_R3000;
}

static const cpu_info *find_cpu(arena *arena, const char *name)
{
    const cpu_info *cpu = cpu_find(name);
    if (!cpu)
        guard_fail(arena->guard, "error: unknown processor '%s'", name);
    return cpu;
}

static disasm_machine machine_for(arena *arena, const cpu_info *cpu, bool big_endian)
{
    return (disasm_machine){.arena = arena,
                            .cpu = cpu,
                            .extensions = likely_extensions(cpu),
                            .big_endian = big_endian,
                            .wide_addresses = architecture_is_64_bit(cpu->architecture) && cpu->family != FAMILY_R5900,
                            .aliases = true,
                            .style = {.listing = true,
                                      .gpr_names = NAMES_O32,
                                      .fpr_names = NAMES_NUMERIC,
                                      .cop0_names = cop0_names(cpu),
                                      .fp_control_names = fp_control_names(cpu),
                                      .hardware_names = cop0_names(cpu)}};
}

disasm_machine disasm_machine_named(arena *arena, const char *cpu, bool big_endian)
{
    disasm_machine machine = machine_for(arena, find_cpu(arena, cpu), big_endian);
    /* An ELF file would say whether it uses this. */
    if (architecture_release(machine.cpu->architecture) >= 2)
        machine.extensions |= ASE_MIPS16E2;
    return machine;
}

disasm_machine disasm_machine_of_elf(arena *arena, const hilo_elf_header *header, const char *cpu)
{
    obj_description description = obj_read_description(header->flags, header->abi_flags, header->big_endian);
    disasm_machine machine = machine_for(arena, cpu ? find_cpu(arena, cpu) : description.cpu, header->big_endian);
    /* As with objdump, these take the processor that has them, or an option. */
    uint32_t loongson = ASE_LOONGSON_MMI | ASE_LOONGSON_CAM | ASE_LOONGSON_EXT | ASE_LOONGSON_EXT2;
    machine.extensions |= description.extensions & ~loongson;
    machine.wide_addresses = header->is_64_bit;
    if (header->is_64_bit || (header->flags & FLAG_N32))
        machine.style.gpr_names = NAMES_N32;
    return machine;
}

/* The sets of names that an option changes. */
enum { GPRS = 1, FPRS = 2, COP0 = 4, FP_CONTROL = 8, HARDWARE = 16, BY_ABI = GPRS | FPRS, BY_CPU = 28 };

static bool choose_abi_names(isa_style *style, unsigned sets, const char *value)
{
    static const char abis[][8] = {
        [NAMES_NUMERIC] = "numeric", [NAMES_O32] = "32", [NAMES_N32] = "n32", [NAMES_N64] = "64"};
    for (isa_abi_names names = NAMES_NUMERIC; (sets & BY_ABI) && names <= NAMES_N64; names++) {
        if (strcmp(value, abis[names]) == 0) {
            style->gpr_names = sets & GPRS ? names : style->gpr_names;
            style->fpr_names = sets & FPRS ? names : style->fpr_names;
            return true;
        }
    }
    return false;
}

static bool choose_system_names(isa_style *style, unsigned sets, const char *value)
{
    const cpu_info *cpu = cpu_find(value);
    if (!(sets & BY_CPU) || (!cpu && strcmp(value, "numeric") != 0))
        return false;
    if (sets & COP0)
        style->cop0_names = cpu ? cop0_names(cpu) : SYSTEM_NUMERIC;
    if (sets & FP_CONTROL)
        style->fp_control_names = cpu ? fp_control_names(cpu) : SYSTEM_NUMERIC;
    if (sets & HARDWARE)
        style->hardware_names = cpu ? cop0_names(cpu) : SYSTEM_NUMERIC;
    return true;
}

static bool apply_option(disasm_machine *machine, const char *option)
{
    static const struct {
        char name[16];
        uint32_t extension;
    } extensions[] = {
        {"msa", ASE_MSA},
        {"virt", ASE_VIRT},
        {"xpa", ASE_XPA},
        {"ginv", ASE_GINV},
        {"loongson-mmi", ASE_LOONGSON_MMI},
        {"loongson-cam", ASE_LOONGSON_CAM},
        {"loongson-ext", ASE_LOONGSON_EXT},
        {"loongson-ext2", ASE_LOONGSON_EXT2},
    };
    static const struct {
        char prefix[12];
        uint8_t sets;
    } namings[] = {{"gpr-names=", GPRS},       {"fpr-names=", FPRS},     {"cp0-names=", COP0},
                   {"cp1-names=", FP_CONTROL}, {"hwr-names=", HARDWARE}, {"reg-names=", BY_ABI | BY_CPU}};

    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (strcmp(option, extensions[i].name) == 0) {
            machine->extensions |= extensions[i].extension;
            return true;
        }
    }
    for (size_t i = 0; i < COUNT_OF(namings); i++) {
        size_t length = strlen(namings[i].prefix);
        if (strncmp(option, namings[i].prefix, length) == 0) {
            bool by_abi = choose_abi_names(&machine->style, namings[i].sets, option + length);
            return choose_system_names(&machine->style, namings[i].sets, option + length) || by_abi;
        }
    }
    if (strcmp(option, "no-aliases") != 0)
        return false;
    machine->aliases = false;
    return true;
}

void disasm_configure(disasm_machine *machine, const char *options)
{
    memset(machine->decoders, 0, sizeof machine->decoders);
    for (options += strspn(options, ","); *options; options += strspn(options, ",")) {
        size_t length = strcspn(options, ",");
        const char *option = arena_string(machine->arena, options, length);
        if (!apply_option(machine, option))
            guard_fail(machine->arena->guard, "error: unknown disassembler option '%s'", option);
        options += length;
    }
}

const isa_decoder *disasm_decoder(disasm_machine *machine, encoding encoding)
{
    if (!machine->decoders[encoding]) {
        /* No two microMIPS instructions share their bits, so all can be shown. */
        isa_features features =
            encoding == ENCODING_MICROMIPS
                ? isa_machine(ARCH_MIPS64R5, FAMILY_GENERIC, ALL_EXTENSIONS, FLOAT_HARD)
                : isa_machine(machine->cpu->architecture, machine->cpu->family, machine->extensions, FLOAT_HARD);
        machine->decoders[encoding] = isa_decoder_create(machine->arena, encoding, features, machine->aliases);
    }
    return machine->decoders[encoding];
}
