/* The public face of the assembler. */
#include <hilo/assemble.h>

#include "asm/asm.h"
#include "driver/context.h"
#include "obj/elf.h"

struct hilo_assembler {
    hilo_context *context;
    asm_options options;
    VECTOR(asm_input) inputs;
    asm_report report;
};

/* The arguments and results of a call. */
typedef struct call {
    hilo_context *context;
    hilo_assembler *assembler;
    const char *name, *value;
    hilo_bytes bytes;
} call;

const hilo_assembler_flag *hilo_assembler_flag_at(size_t index)
{
    return asm_flag_at(index);
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void apply_triple(asm_options *options, guard *guard, const char *triple)
{
    if (!starts_with(triple, "mips"))
        guard_fail(guard, "error: '%s' is not a triple for MIPS", triple);
    size_t length = strcspn(triple, "-");
    bool wide = starts_with(triple, "mips64") || starts_with(triple, "mipsisa64");
    options->big_endian = strncmp(triple + length - 2, "el", 2) != 0;
    options->abi = !wide ? ABI_O32 : strstr(triple, "abi64") ? ABI_N64 : ABI_N32;
    const char *release = strstr(triple, "r6");
    if (release && release < triple + length)
        options->default_cpu = cpu_generic(wide ? ARCH_MIPS64R6 : ARCH_MIPS32R6);
    else if (starts_with(triple, "mipsisa"))
        options->default_cpu = cpu_generic(strstr(triple, "r2") ? (wide ? ARCH_MIPS64R2 : ARCH_MIPS32R2)
                                                                : (wide ? ARCH_MIPS64 : ARCH_MIPS32));
}

static void create(void *data)
{
    call *call = data;
    hilo_assembler *assembler = NEW(&call->context->arena, hilo_assembler);
    assembler->context = call->context;
    assembler->options = asm_default_options();
    if (call->name)
        apply_triple(&assembler->options, &call->context->guard, call->name);
    call->assembler = assembler;
}

hilo_assembler *hilo_assembler_create(hilo_context *context, const char *triple)
{
    call call = {.context = context, .name = triple};
    return context_run(context, create, &call) ? call.assembler : NULL;
}

static bool run(hilo_assembler *assembler, void (*job)(void *data), call *call)
{
    if (!assembler)
        return false;
    call->assembler = assembler;
    call->context = assembler->context;
    return context_run(assembler->context, job, call);
}

static void set(void *data)
{
    call *call = data;
    asm_set_option(&call->assembler->options, &call->context->arena, call->name, call->value);
}

bool hilo_assembler_set(hilo_assembler *assembler, const char *flag, const char *value)
{
    return run(assembler, set, &(call){.name = flag ? flag : "", .value = value});
}

static void add(void *data)
{
    call *call = data;
    context_check_bytes(call->context, call->bytes);
    PUSH(&call->context->arena, call->assembler->inputs, (asm_input){call->name, call->bytes});
}

bool hilo_assembler_add(hilo_assembler *assembler, const char *name, hilo_bytes text)
{
    return run(assembler, add, &(call){.name = name ? name : "<input>", .bytes = text});
}

static void assemble(void *data)
{
    call *call = data;
    hilo_assembler *assembler = call->assembler;
    assembler->report = (asm_report){0};
    call->bytes = obj_write_elf(asm_assemble(&call->context->arena, &assembler->options, assembler->inputs.items,
                                             assembler->inputs.count, &assembler->report));
}

bool hilo_assemble(hilo_assembler *assembler, hilo_bytes *object)
{
    call call = {0};
    bool succeeded = run(assembler, assemble, &call);
    *object = call.bytes;
    return succeeded;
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
