/* Writes and reads the parts of an ELF object that describe its target: the flags of the header, .MIPS.abiflags,
 * .reginfo or .MIPS.options, and .gnu.attributes. */
#include "obj/description.h"

enum {
    FLAG_NOREORDER = 0x1,
    FLAG_PIC = 0x2,
    FLAG_CPIC = 0x4,
    FLAG_32BIT_MODE = 0x100,
    FLAG_FP64 = 0x200,
    FLAG_NAN2008 = 0x400,
    FLAG_EABI64 = 0x4000,
    FLAG_MICROMIPS = 0x2000000,
    FLAG_MIPS16 = 0x4000000,
    FLAG_MDMX = 0x8000000,
};

enum { REGISTER_NONE, REGISTER_32, REGISTER_64, REGISTER_128 };
enum { ABIFLAGS_MIPS16 = 0x400, ABIFLAGS_MICROMIPS = 0x800 };
enum { OPTION_REGINFO = 1, OPTION_REGINFO_SIZE = 40 };
enum { ATTRIBUTES_OF_FILE = 1, ATTRIBUTE_FP_ABI = 4, ATTRIBUTE_COMPATIBILITY = 32 };

static const struct {
    uint8_t header_code, level;
} architectures[ARCH_COUNT] = {
    [ARCH_MIPS1] = {0, 1},     [ARCH_MIPS2] = {1, 2},     [ARCH_MIPS3] = {2, 3},      [ARCH_MIPS4] = {3, 4},
    [ARCH_MIPS5] = {4, 5},     [ARCH_MIPS32] = {5, 32},   [ARCH_MIPS32R2] = {7, 32},  [ARCH_MIPS32R3] = {7, 32},
    [ARCH_MIPS32R5] = {7, 32}, [ARCH_MIPS32R6] = {9, 32}, [ARCH_MIPS64] = {6, 64},    [ARCH_MIPS64R2] = {8, 64},
    [ARCH_MIPS64R3] = {8, 64}, [ARCH_MIPS64R5] = {8, 64}, [ARCH_MIPS64R6] = {10, 64},
};

static const struct {
    uint8_t header_code, abiflags_code;
} families[FAMILY_COUNT] = {
    [FAMILY_R3900] = {0x81, 10},
    [FAMILY_R4010] = {0x82, 8},
    [FAMILY_VR4100] = {0x83, 9},
    [FAMILY_VR4111] = {0x88, 13},
    [FAMILY_VR4120] = {0x87, 14},
    [FAMILY_R4650] = {0x85, 7},
    [FAMILY_VR5400] = {0x91, 15},
    [FAMILY_VR5500] = {0x98, 16},
    [FAMILY_R5900] = {0x92, 6},
    [FAMILY_RM9000] = {0x99, 0},
    [FAMILY_R10000] = {0, 11},
    [FAMILY_SB1] = {0x8a, 12},
    [FAMILY_LOONGSON2E] = {0xa0, 17},
    [FAMILY_LOONGSON2F] = {0xa1, 18},
    [FAMILY_GS464] = {0xa2, 0},
    [FAMILY_GS464E] = {0xa3, 0},
    [FAMILY_GS264E] = {0xa4, 0},
    [FAMILY_OCTEON] = {0x8b, 5},
    [FAMILY_OCTEON_PLUS] = {0x8b, 3},
    [FAMILY_OCTEON2] = {0x8d, 2},
    [FAMILY_OCTEON3] = {0x8e, 19},
    [FAMILY_XLR] = {0x8c, 1},
    [FAMILY_INTERAPTIV_MR2] = {0x93, 20},
};

static const struct {
    uint32_t extension, abiflags_bit;
} extensions[] = {
    {ASE_DSP, 0x1},
    {ASE_DSPR2, 0x2},
    {ASE_EVA, 0x4},
    {ASE_MCU, 0x8},
    {ASE_MDMX, 0x10},
    {ASE_MIPS3D, 0x20},
    {ASE_MT, 0x40},
    {ASE_SMARTMIPS, 0x80},
    {ASE_VIRT, 0x100},
    {ASE_MSA, 0x200},
    {ASE_XPA, 0x1000},
    {ASE_DSPR3, 0x2000},
    {ASE_MIPS16E2, 0x4000},
    {ASE_CRC, 0x8000},
    {ASE_GINV, 0x20000},
    {ASE_LOONGSON_MMI, 0x40000},
    {ASE_LOONGSON_CAM, 0x80000},
    {ASE_LOONGSON_EXT, 0x100000},
    {ASE_LOONGSON_EXT2, 0x200000},
};

fp_abi_tag obj_fp_abi(const target *target)
{
    if (target->float_abi != FLOAT_HARD)
        return target->float_abi == FLOAT_SOFT ? FP_ABI_SOFT : FP_ABI_SINGLE;
    if (!target->abi->has_fpr_modes || target->fpr_mode == FPR_32)
        return FP_ABI_DOUBLE;
    if (target->fpr_mode == FPR_XX)
        return FP_ABI_XX;
    return target->odd_singles ? FP_ABI_64 : FP_ABI_64A;
}

obj_description obj_describe(const target *target)
{
    return (obj_description){.cpu = target->cpu,
                             .extensions = target->extensions,
                             .fp_abi = obj_fp_abi(target),
                             .wide_gprs = target_word_size(target) == 8,
                             .wide_fprs = target->fpr_mode == FPR_64,
                             .soft_float = target->float_abi == FLOAT_SOFT,
                             .odd_singles = target->odd_singles,
                             .nan2008 = target->nan2008,
                             .abicalls = target->abicalls,
                             .pic = target->abicalls && (target->pic || !target->plt),
                             .noreorder = true,
                             .micromips = target->encoding == ENCODING_MICROMIPS,
                             .mips16 = target->encoding == ENCODING_MIPS16};
}

static uint32_t header_flags(const abi_info *abi, const obj_description *description)
{
    /* The header has one code for the XLR and the XLP, with the former's architecture. */
    architecture architecture = description->cpu->family == FAMILY_XLR ? ARCH_MIPS64 : description->cpu->architecture;
    uint32_t flags = abi->follows_processor && description->wide_gprs ? FLAG_EABI64 : abi->header_flag;
    flags |= (uint32_t)architectures[architecture].header_code << 28;
    flags |= (uint32_t)families[description->cpu->family].header_code << 16;
    flags |= description->noreorder ? FLAG_NOREORDER : 0;
    flags |= description->pic ? FLAG_PIC | FLAG_CPIC : 0;
    flags |= description->abicalls ? FLAG_CPIC : 0;
    flags |= architecture_is_64_bit(architecture) && !description->wide_gprs ? FLAG_32BIT_MODE : 0;
    flags |= description->fp_abi == FP_ABI_OLD_64 ? FLAG_FP64 : 0;
    flags |= description->nan2008 ? FLAG_NAN2008 : 0;
    flags |= description->micromips ? FLAG_MICROMIPS : 0;
    flags |= description->mips16 ? FLAG_MIPS16 : 0;
    return flags | (description->extensions & ASE_MDMX ? FLAG_MDMX : 0);
}

static buffer *add_section(obj_file *object, const char *name, section_type type, uint32_t flags, unsigned alignment,
                           unsigned entry_size)
{
    obj_section *section = obj_section_at(object, obj_section_named(object, name));
    section->type = type;
    section->flags = flags;
    section->alignment = alignment;
    section->entry_size = entry_size;
    return &section->data;
}

static void add_register_usage(obj_file *object, const obj_description *description)
{
    bool wide = abi_has_wide_pointers(object->abi);
    buffer *out;
    if (wide) {
        out = add_section(object, ".MIPS.options", SECTION_MIPS_OPTIONS, SECTION_ALLOC | SECTION_NO_STRIP, 8, 1);
        buffer_byte(out, OPTION_REGINFO);
        buffer_byte(out, OPTION_REGINFO_SIZE);
        buffer_fill(out, 0, 6);
    } else {
        out = add_section(object, ".reginfo", SECTION_MIPS_REGINFO, SECTION_ALLOC, object->abi->has_rela ? 8 : 4, 24);
    }
    buffer_integer(out, description->used_gprs, 4, object->big_endian);
    buffer_fill(out, 0, wide ? 8 : 4);
    buffer_integer(out, description->used_fprs, 4, object->big_endian);
    buffer_fill(out, 0, 8 + obj_address_size(object));
}

static uint8_t fpr_size(const obj_description *description)
{
    if (description->soft_float)
        return REGISTER_NONE;
    if (description->extensions & ASE_MSA)
        return REGISTER_128;
    return description->wide_fprs ? REGISTER_64 : REGISTER_32;
}

static void add_abi_flags(obj_file *object, const obj_description *description)
{
    const cpu_info *cpu = description->cpu;
    uint32_t ases = (description->mips16 ? ABIFLAGS_MIPS16 : 0) | (description->micromips ? ABIFLAGS_MICROMIPS : 0);
    uint32_t present = description->extensions & ~(description->mips16 ? 0 : (uint32_t)ASE_MIPS16E2);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        ases |= present & extensions[i].extension ? extensions[i].abiflags_bit : 0;

    buffer *out = add_section(object, ".MIPS.abiflags", SECTION_MIPS_ABIFLAGS, SECTION_ALLOC, 8, 24);
    buffer_fill(out, 0, 2);
    buffer_byte(out, architectures[cpu->architecture].level);
    buffer_byte(out, (uint8_t)architecture_release(cpu->architecture));
    buffer_byte(out, description->wide_gprs ? REGISTER_64 : REGISTER_32);
    buffer_byte(out, fpr_size(description));
    buffer_byte(out, REGISTER_NONE);
    buffer_byte(out, (uint8_t)description->fp_abi);
    buffer_integer(out, families[cpu->family].abiflags_code, 4, object->big_endian);
    buffer_integer(out, ases, 4, object->big_endian);
    buffer_integer(out, description->odd_singles, 4, object->big_endian);
    buffer_fill(out, 0, 4);
}

static void write_attribute(buffer *out, obj_attribute attribute)
{
    if (!attribute.number && !attribute.text)
        return;
    buffer_uleb128(out, attribute.tag);
    if (!attribute.text || attribute.tag == ATTRIBUTE_COMPATIBILITY)
        buffer_uleb128(out, attribute.number);
    if (attribute.text)
        buffer_append(out, attribute.text, strlen(attribute.text) + 1);
}

static void add_attributes(obj_file *object, const obj_description *description)
{
    static const char vendor[] = "gnu";
    buffer list = {.arena = object->arena};
    write_attribute(&list, (obj_attribute){ATTRIBUTE_FP_ABI, description->fp_abi, NULL});
    for (uint32_t i = 0; i < description->attribute_count; i++)
        write_attribute(&list, description->attributes[i]);
    if (!list.size)
        return;

    buffer *out = add_section(object, ".gnu.attributes", SECTION_GNU_ATTRIBUTES, 0, 1, 0);
    size_t file_part = 1 + 4 + list.size;
    buffer_byte(out, 'A');
    buffer_integer(out, 4 + sizeof vendor + file_part, 4, object->big_endian);
    buffer_append(out, vendor, sizeof vendor);
    buffer_byte(out, ATTRIBUTES_OF_FILE);
    buffer_integer(out, file_part, 4, object->big_endian);
    buffer_append(out, list.data, list.size);
}

void obj_add_description(obj_file *object, const obj_description *description)
{
    object->header_flags = header_flags(object->abi, description);
    add_register_usage(object, description);
    add_abi_flags(object, description);
    add_attributes(object, description);
}

static const cpu_info *cpu_of_header(uint32_t flags)
{
    uint8_t family_code = (uint8_t)(flags >> 16);
    for (unsigned family = 0; family_code && family < FAMILY_COUNT; family++) {
        if (families[family].header_code == family_code)
            return cpu_of_family(family);
    }
    for (unsigned architecture = 0; architecture < ARCH_COUNT; architecture++) {
        if (architectures[architecture].header_code == flags >> 28)
            return cpu_generic(architecture);
    }
    return cpu_generic(ARCH_MIPS1);
}

obj_description obj_read_description(uint32_t header_flags, hilo_bytes abi_flags, bool big_endian)
{
    enum { ASES_OFFSET = 12 };
    obj_description description = {.cpu = cpu_of_header(header_flags),
                                   .extensions = header_flags & FLAG_MDMX ? ASE_MDMX : 0,
                                   .micromips = header_flags & FLAG_MICROMIPS,
                                   .mips16 = header_flags & FLAG_MIPS16};
    if (abi_flags.size < ASES_OFFSET + 4)
        return description;
    uint64_t ases = load_integer((const uint8_t *)abi_flags.data + ASES_OFFSET, 4, big_endian);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        description.extensions |= ases & extensions[i].abiflags_bit ? extensions[i].extension : 0;
    return description;
}
