/* The public functions of the assembler, which collect its flags and inputs and keep its results. */
#include <hilo/assemble.h>

#include "asm/asm.h"
#include "driver/context.h"
#include "obj/elf.h"
#include "target/request.h"

struct hilo_assembler {
    hilo_context *context;
    arena arena;
    asm_options options;
    VECTOR(asm_input) inputs;
    asm_report report;
};

#define ENTER_ASSEMBLER(assembler) CONTEXT_ENTER((assembler) ? (assembler)->context : NULL, false)

const hilo_assembler_flag *hilo_assembler_flag_at(size_t index)
{
    return asm_flag_at(index);
}

/* Unlike the compilers, GNU as assumes n32 for a 64-bit triple that names no ABI. */
static void apply_triple(asm_options *options, guard *guard, const char *text)
{
    target_triple triple = target_parse_triple(text, (target_blame){guard, NULL});
    options->big_endian = triple.big_endian;
    options->abi = abi_has_wide_pointers(triple.abi) && !triple.names_abi ? abi_find("n32") : triple.abi;
    options->default_cpu = triple.names_cpu ? triple.cpu : NULL;
}

static void finish_assembler(void *object)
{
    hilo_assembler *assembler = object;
    arena_free(&assembler->arena);
}

hilo_assembler *hilo_assembler_create(hilo_context *context, const char *triple)
{
    CONTEXT_ENTER(context, NULL);
    asm_options options = asm_default_options();
    if (triple)
        apply_triple(&options, &context->guard, triple);
    hilo_assembler *assembler = context_new(context, NULL, sizeof *assembler, finish_assembler);
    assembler->context = context;
    assembler->arena = arena_make(&context->allocator, &context->guard);
    assembler->options = options;
    return assembler;
}

void hilo_assembler_destroy(hilo_assembler *assembler)
{
    context_delete(assembler);
}

bool hilo_assembler_set(hilo_assembler *assembler, const char *flag, const char *value)
{
    ENTER_ASSEMBLER(assembler);
    asm_set_option(&assembler->options, &assembler->arena, flag ? flag : "", value);
    return true;
}

bool hilo_assembler_add(hilo_assembler *assembler, const char *name, hilo_bytes text)
{
    ENTER_ASSEMBLER(assembler);
    context_check_bytes(assembler->context, text);
    PUSH(&assembler->arena, assembler->inputs, (asm_input){"<input>", text});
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
    obj_file *file = asm_assemble(&assembler->arena, &assembler->options, assembler->inputs.items,
                                  assembler->inputs.count, &assembler->report);
    *object = context_keep_result(context, assembler, obj_write_elf(file));
    context->guard.file = NULL;
    return true;
}

hilo_bytes hilo_assembler_messages(const hilo_assembler *assembler)
{
    return assembler ? (hilo_bytes){assembler->report.messages.data, assembler->report.messages.size} : (hilo_bytes){0};
}

hilo_bytes hilo_assembler_printed(const hilo_assembler *assembler)
{
    return assembler ? (hilo_bytes){assembler->report.printed.data, assembler->report.printed.size} : (hilo_bytes){0};
}

const char *hilo_assembler_included_file(const hilo_assembler *assembler, size_t index)
{
    return assembler && index < assembler->report.included_files.count ? assembler->report.included_files.items[index]
                                                                       : NULL;
}
