/* The public view of the tables of processors and ABIs, and of the parser of triples. */
#include <hilo/cpu.h>

#include "driver/context.h"
#include "target/request.h"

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
    *cpu = (hilo_cpu){.name = cpu_spelling(info, name),
                      .architecture = cpu_generic(info->architecture)->name,
                      .level = level_of(info->architecture),
                      .release = architecture_release(info->architecture),
                      .dsp_revision = count_ones(info->extensions & (ASE_DSP | ASE_DSPR2 | ASE_DSPR3)),
                      .has_msa = info->traits & CPU_USES_MSA,
                      .is_single_float = info->traits & CPU_SINGLE_FLOAT,
                      .has_2008_nans = (info->traits & CPU_NAN2008) || architecture_release(info->architecture) == 6};
    return true;
}

static hilo_abi describe_abi(guard *guard, const char *name)
{
    target_request request = {0};
    target_request_abi(&request, name, (target_blame){guard, NULL});
    const abi_info *abi = request.abi;
    return (hilo_abi){abi->gnu_name, abi->word_size, abi->pointer_size, abi->long_double_size};
}

bool hilo_abi_find(hilo_context *context, const char *name, hilo_abi *abi)
{
    CONTEXT_ENTER(context, false);
    context_require(context, name, "the name of the ABI");
    context_require(context, abi, "the place for the ABI");
    *abi = describe_abi(&context->guard, name);
    return true;
}

static void describe_triple(guard *guard, const char *text, hilo_triple *triple)
{
    target_triple parsed = target_parse_triple(text, (target_blame){guard, NULL});
    *triple = (hilo_triple){.cpu = parsed.names_cpu ? parsed.cpu->name : NULL,
                            .abi = parsed.abi->gnu_name,
                            .libc = parsed.libc,
                            .is_big_endian = parsed.big_endian,
                            .is_hosted = parsed.is_hosted,
                            .is_elf = parsed.is_elf,
                            .is_soft_float = parsed.traits & TRIPLE_SOFT_FLOAT,
                            .is_single_float = parsed.traits & TRIPLE_SINGLE_FLOAT,
                            .has_small_data = !parsed.is_hosted && !(parsed.traits & TRIPLE_NO_SMALL_DATA),
                            .has_short_long_double = parsed.traits & TRIPLE_SHORT_LONG_DOUBLE};
}

bool hilo_triple_parse(hilo_context *context, const char *text, hilo_triple *triple)
{
    CONTEXT_ENTER(context, false);
    context_require(context, text, "the triple");
    context_require(context, triple, "the place for the triple");
    describe_triple(&context->guard, text, triple);
    return true;
}
