/* Implements the public API of the disassembler, include/hilo/disassemble.h, on top of src/disasm. */
#include "disasm/decode.h"
#include "disasm/listing.h"
#include "driver/context.h"

_Static_assert((int)HILO_CODE_MICROMIPS == ENCODING_MICROMIPS && (int)HILO_CODE_MIPS16 == ENCODING_MIPS16,
               "a kind of code is an encoding");

struct hilo_disassembler {
    hilo_context *context;
    arena arena;
    disasm_machine machine;
    buffer text, target;
};

#define ENTER_DISASSEMBLER(disassembler) CONTEXT_ENTER((disassembler) ? (disassembler)->context : NULL, false)

static void finish_disassembler(void *object)
{
    hilo_disassembler *self = object;
    arena_free(&self->arena);
}

/* The machine was made with the context's arena, but has allocated nothing yet. */
static hilo_disassembler *create(hilo_context *context, disasm_machine machine)
{
    hilo_disassembler *self = context_new(context, NULL, sizeof *self, finish_disassembler);
    self->context = context;
    self->arena = arena_make(&context->allocator, &context->guard);
    self->machine = machine;
    self->machine.arena = self->text.arena = self->target.arena = &self->arena;
    return self;
}

hilo_disassembler *hilo_disassembler_create(hilo_context *context, const char *cpu, bool big_endian)
{
    CONTEXT_ENTER(context, NULL);
    context_require(context, cpu, "the name of the processor");
    return create(context, disasm_machine_named(&context->arena, cpu, big_endian));
}

hilo_disassembler *hilo_disassembler_for_elf(hilo_context *context, const hilo_elf_header *header, const char *cpu)
{
    CONTEXT_ENTER(context, NULL);
    context_require(context, header, "the ELF header");
    context_check_bytes(context, header->abi_flags);
    return create(context, disasm_machine_of_elf(&context->arena, header, cpu));
}

void hilo_disassembler_destroy(hilo_disassembler *disassembler)
{
    context_delete(disassembler);
}

bool hilo_disassembler_configure(hilo_disassembler *disassembler, const char *options)
{
    ENTER_DISASSEMBLER(disassembler);
    disasm_configure(&disassembler->machine, options ? options : "");
    return true;
}

static void check_kind(const hilo_disassembler *self, hilo_code_kind kind)
{
    if ((unsigned)kind > HILO_CODE_MIPS16)
        guard_fail(&self->context->guard, "error: %d is not a kind of code", (int)kind);
}

static hilo_instruction decode(hilo_disassembler *self, disasm_code code)
{
    disasm_insn insn;
    disasm_decode(&self->machine, &code, 0, &insn);
    self->text.size = self->target.size = 0;
    buffer_text(&self->target, "0x");
    buffer_hexadecimal(&self->target, insn.target, 1);
    if (insn.size)
        disasm_print(&self->text, &insn, code.encoding, buffer_string(&self->target), &self->machine.style);
    return (hilo_instruction){.size = insn.size,
                              .valid = insn.op != OP_COUNT,
                              .transfers = disasm_has(&insn, ISA_TRANSFERS),
                              .delay_slot = disasm_has(&insn, ISA_DELAY_SLOT),
                              .has_target = insn.has_target,
                              .target = insn.target,
                              .text = buffer_string(&self->text)};
}

bool hilo_disassemble(hilo_disassembler *disassembler, hilo_code_kind kind, hilo_bytes code, uint64_t address,
                      hilo_instruction *instruction)
{
    if (instruction)
        *instruction = (hilo_instruction){.text = ""};
    ENTER_DISASSEMBLER(disassembler);
    context_require(disassembler->context, instruction, "the place for the instruction");
    check_kind(disassembler, kind);
    context_check_bytes(disassembler->context, code);
    *instruction = decode(disassembler, (disasm_code){code.data, code.size, address, (encoding)kind});
    return true;
}

static void check_image(const hilo_disassembler *self, const hilo_image *image)
{
    hilo_context *context = self->context;
    context_require(context, image, "the image");
    check_kind(self, image->code);
    for (size_t i = 0; i < image->symbol_count; i++) {
        context_require(context, image->symbols, "the list of symbols");
        context_require(context, image->symbols[i].name, "the name of a symbol");
        check_kind(self, image->symbols[i].code);
    }
    for (size_t i = 0; i < image->section_count; i++) {
        context_require(context, image->sections, "the list of sections");
        const hilo_image_section *section = &image->sections[i];
        context_check_bytes(context, section->contents);
        if (section->contents.size)
            context_require(context, section->name, "the name of a section");
        if (section->relocation_count)
            context_require(context, section->relocations, "a list of relocations");
    }
}

typedef struct listing {
    hilo_disassembler *self;
    disasm_request request;
    arena scratch, passing;
} listing;

static void list(void *data)
{
    listing *job = data;
    check_image(job->self, job->request.image);
    if (!job->request.sink)
        guard_fail(job->scratch.guard, "error: the sink is NULL");
    disasm_list(&job->self->machine, &job->request, &job->scratch, &job->passing);
}

bool hilo_list_image(hilo_disassembler *disassembler, const hilo_image *image, const hilo_listing_options *options,
                     hilo_listing_sink *sink, void *user)
{
    static const hilo_listing_options defaults;
    if (!disassembler)
        return false;
    hilo_context *context = disassembler->context;
    arena fresh = arena_make(&context->allocator, &context->guard);
    listing job = {disassembler, {image, options ? options : &defaults, sink, user}, fresh, fresh};
    bool done = context_run(context, list, &job);
    arena_free(&job.scratch);
    arena_free(&job.passing);
    return done;
}
