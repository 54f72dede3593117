/* The public view of the table of processors. */
#include <hilo/cpu.h>

#include "target/cpu.h"

static unsigned level_of(architecture architecture)
{
    if (architecture <= ARCH_MIPS5)
        return architecture - ARCH_MIPS1 + 1;
    return architecture_is_64_bit(architecture) ? 64 : 32;
}

bool hilo_cpu_find(const char *name, hilo_cpu *cpu)
{
    const cpu_info *info = name ? cpu_find(name) : NULL;
    if (!info || !cpu)
        return false;
    *cpu = (hilo_cpu){.name = info->name,
                      .architecture = cpu_generic(info->architecture)->name,
                      .level = level_of(info->architecture),
                      .release = architecture_release(info->architecture),
                      .dsp_revision = count_ones(info->extensions & (ASE_DSP | ASE_DSPR2 | ASE_DSPR3)),
                      .has_msa = info->traits & CPU_USES_MSA,
                      .is_single_float = info->traits & CPU_SINGLE_FLOAT,
                      .has_2008_nans = (info->traits & CPU_NAN2008) || architecture_release(info->architecture) == 6};
    return true;
}
