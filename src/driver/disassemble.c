/* The public face of the disassembler. */
#include "disasm/decode.h"
#include "disasm/listing.h"
#include "driver/context.h"

_Static_assert((int)HILO_CODE_MICROMIPS == ENCODING_MICROMIPS && (int)HILO_CODE_MIPS16 == ENCODING_MIPS16,
               "a kind of code is an encoding");

struct hilo_disassembler {
    hilo_context *context;
    disasm_machine machine;
    buffer text, target;
};

typedef struct creation {
    hilo_disassembler *self;
    const char *cpu;
    const hilo_elf_header *header; /* or NULL */
    bool big_endian;
} creation;

static void choose_machine(void *data)
{
    const creation *job = data;
    arena *arena = &job->self->context->arena;
    job->self->machine = job->header ? disasm_machine_of_elf(arena, job->header, job->cpu)
                                     : disasm_machine_named(arena, job->cpu ? job->cpu : "", job->big_endian);
    job->self->text = job->self->target = (buffer){.arena = arena};
}

static hilo_disassembler *create(hilo_context *context, creation job)
{
    job.self = context_allocate(context, sizeof *job.self);
    if (!job.self)
        return NULL;
    job.self->context = context;
    return context_run(context, choose_machine, &job) ? job.self : NULL;
}

hilo_disassembler *hilo_disassembler_create(hilo_context *context, const char *cpu, bool big_endian)
{
    return create(context, (creation){.cpu = cpu, .big_endian = big_endian});
}

hilo_disassembler *hilo_disassembler_for_elf(hilo_context *context, const hilo_elf_header *header, const char *cpu)
{
    return create(context, (creation){.cpu = cpu, .header = header});
}

typedef struct configuration {
    disasm_machine *machine;
    const char *options;
} configuration;

static void configure(void *data)
{
    const configuration *job = data;
    disasm_configure(job->machine, job->options);
}

bool hilo_disassembler_configure(hilo_disassembler *disassembler, const char *options)
{
    return disassembler && context_run(disassembler->context, configure,
                                       &(configuration){&disassembler->machine, options ? options : ""});
}

static void check_kind(const hilo_disassembler *self, hilo_code_kind kind)
{
    if ((unsigned)kind > HILO_CODE_MIPS16)
        guard_fail(&self->context->guard, "error: %d is not a kind of code", (int)kind);
}

typedef struct decoding {
    hilo_disassembler *self;
    hilo_bytes bytes;
    disasm_code code;
    hilo_instruction *result;
} decoding;

static void decode(void *data)
{
    const decoding *job = data;
    hilo_disassembler *self = job->self;
    check_kind(self, (hilo_code_kind)job->code.encoding);
    context_check_bytes(self->context, job->bytes);
    disasm_insn insn;
    disasm_decode(&self->machine, &job->code, 0, &insn);
    self->text.size = self->target.size = 0;
    buffer_text(&self->target, "0x");
    buffer_hexadecimal(&self->target, insn.target, 1);
    if (insn.size)
        disasm_print(&self->text, &insn, job->code.encoding, buffer_string(&self->target), &self->machine.style);
    *job->result = (hilo_instruction){.size = insn.size,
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
    *instruction = (hilo_instruction){.text = ""};
    decoding job = {disassembler, code, {code.data, code.size, address, (encoding)kind}, instruction};
    return disassembler && context_run(disassembler->context, decode, &job);
}

typedef struct listing {
    hilo_disassembler *self;
    disasm_request request;
    arena scratch, passing;
} listing;

static void list(void *data)
{
    listing *job = data;
    const hilo_image *image = job->request.image;
    check_kind(job->self, image->code);
    for (size_t i = 0; i < image->symbol_count; i++)
        check_kind(job->self, image->symbols[i].code);
    disasm_list(&job->self->machine, &job->request, &job->scratch, &job->passing);
}

bool hilo_list_image(hilo_disassembler *disassembler, const hilo_image *image, const hilo_listing_options *options,
                     hilo_listing_sink *sink, void *user)
{
    if (!disassembler)
        return false;
    hilo_context *context = disassembler->context;
    arena fresh = arena_make(&context->allocator, &context->guard);
    listing job = {disassembler, {image, options, sink, user}, fresh, fresh};
    bool done = context_run(context, list, &job);
    arena_free(&job.scratch);
    arena_free(&job.passing);
    return done;
}
