/* The table of ABIs.  abis.h explains each property. */
#include "target/abis.h"

#include <string.h>

/* Sets of FP registers. */
#define EVEN_FROM_F20 0x55500000U
#define ALL_FROM_F20 0xfff00000U
#define ALL_FROM_F24 0xff000000U

const abi_info abi_table[ABI_COUNT] = {
    [ABI_O32] = {.name = "o32",
                 .gnu_name = "32",
                 .mdebug_name = "abi32",
                 .word_size = 4,
                 .pointer_size = 4,
                 .long_double_size = 8,
                 .stack_alignment = 8,
                 .classifier = CLASSIFIER_O32,
                 .argument_registers = 4,
                 .has_argument_homes = true,
                 .saved_floats = EVEN_FROM_F20,
                 .has_fpr_modes = true,
                 .header_flag = 0x1000},
    [ABI_N32] = {.name = "n32",
                 .gnu_name = "n32",
                 .mdebug_name = "abiN32",
                 .word_size = 8,
                 .pointer_size = 4,
                 .long_double_size = 16,
                 .stack_alignment = 16,
                 .classifier = CLASSIFIER_NEW,
                 .argument_registers = 8,
                 .returns_records = true,
                 .splits_records = true,
                 .saved_floats = EVEN_FROM_F20,
                 .preserves_gp = true,
                 .has_got_pages = true,
                 .has_rela = true,
                 .header_flag = 0x20},
    [ABI_N64] = {.name = "n64",
                 .gnu_name = "64",
                 .mdebug_name = "abi64",
                 .word_size = 8,
                 .pointer_size = 8,
                 .long_double_size = 16,
                 .stack_alignment = 16,
                 .classifier = CLASSIFIER_NEW,
                 .argument_registers = 8,
                 .returns_records = true,
                 .splits_records = true,
                 .saved_floats = ALL_FROM_F24,
                 .preserves_gp = true,
                 .has_got_pages = true,
                 .has_rela = true},
    [ABI_O64] = {.name = "o64",
                 .gnu_name = "o64",
                 .mdebug_name = "abiO64",
                 .word_size = 8,
                 .pointer_size = 4,
                 .long_double_size = 8,
                 .stack_alignment = 8,
                 .classifier = CLASSIFIER_O64,
                 .is_gcc_only = true,
                 .argument_registers = 4,
                 .has_argument_homes = true,
                 .saved_floats = ALL_FROM_F20,
                 .header_flag = 0x2000},
    [ABI_EABI] = {.name = "eabi",
                  .gnu_name = "eabi",
                  .word_size = 4,
                  .pointer_size = 4,
                  .follows_processor = true,
                  .has_fpr_modes = true,
                  .header_flag = 0x3000},
};

const abi_info *abi_find(const char *name)
{
    for (const abi_info *abi = abi_table; abi < abi_table + ABI_COUNT; abi++) {
        if (strcmp(name, abi->name) == 0 || strcmp(name, abi->gnu_name) == 0)
            return abi;
    }
    return NULL;
}
