/* The public face of the assembler. */
#include <hilo/assemble.h>

#include "asm/asm.h"
#include "base/text.h"
#include "driver/context.h"
#include "obj/elf.h"

struct hilo_assembler {
    hilo_context *context;
    asm_options options;
    VECTOR(asm_input) inputs;
    asm_report report;
};

#define ENTER_ASSEMBLER(assembler) CONTEXT_ENTER((assembler) ? (assembler)->context : NULL, false)

const hilo_assembler_flag *hilo_assembler_flag_at(size_t index)
{
    return asm_flag_at(index);
}

static void apply_triple(asm_options *options, guard *guard, const char *triple)
{
    if (!starts_with(triple, "mips"))
        guard_fail(guard, "error: '%s' is not a triple for MIPS", triple);
    size_t length = strcspn(triple, "-");
    bool wide = starts_with(triple, "mips64") || starts_with(triple, "mipsisa64");
    options->big_endian = strncmp(triple + length - 2, "el", 2) != 0;
    options->abi = abi_find(!wide ? "o32" : strstr(triple, "abi64") ? "n64" : "n32");
    const char *release = strstr(triple, "r6");
    if (release && release < triple + length)
        options->default_cpu = cpu_generic(wide ? ARCH_MIPS64R6 : ARCH_MIPS32R6);
    else if (starts_with(triple, "mipsisa"))
        options->default_cpu = cpu_generic(strstr(triple, "r2") ? (wide ? ARCH_MIPS64R2 : ARCH_MIPS32R2)
                                                                : (wide ? ARCH_MIPS64 : ARCH_MIPS32));
}

hilo_assembler *hilo_assembler_create(hilo_context *context, const char *triple)
{
    CONTEXT_ENTER(context, NULL);
    hilo_assembler *assembler = NEW(&context->arena, hilo_assembler);
    assembler->context = context;
    assembler->options = asm_default_options();
    if (triple)
        apply_triple(&assembler->options, &context->guard, triple);
    return assembler;
}

bool hilo_assembler_set(hilo_assembler *assembler, const char *flag, const char *value)
{
    ENTER_ASSEMBLER(assembler);
    asm_set_option(&assembler->options, &assembler->context->arena, flag ? flag : "", value);
    return true;
}

bool hilo_assembler_add(hilo_assembler *assembler, const char *name, hilo_bytes text)
{
    ENTER_ASSEMBLER(assembler);
    context_check_bytes(assembler->context, text);
    PUSH(&assembler->context->arena, assembler->inputs, (asm_input){"<input>", text});
    if (name)
        LAST(assembler->inputs).name = name;
    return true;
}

bool hilo_assemble(hilo_assembler *assembler, hilo_bytes *object)
{
    if (object)
        *object = (hilo_bytes){0};
    ENTER_ASSEMBLER(assembler);
    hilo_context *context = assembler->context;
    context_require(context, object, "the place for the object");
    assembler->report = (asm_report){0};
    context->guard.file = assembler->inputs.count ? assembler->inputs.items[0].name : NULL;
    *object = obj_write_elf(asm_assemble(&context->arena, &assembler->options, assembler->inputs.items,
                                         assembler->inputs.count, &assembler->report));
    context->guard.file = NULL;
    return true;
}

hilo_bytes hilo_assembler_messages(const hilo_assembler *assembler)
{
    return assembler ? (hilo_bytes){assembler->report.messages.data, assembler->report.messages.size} : (hilo_bytes){0};
}

const char *hilo_assembler_included_file(const hilo_assembler *assembler, size_t index)
{
    return assembler && index < assembler->report.included_files.count ? assembler->report.included_files.items[index]
                                                                       : NULL;
}
