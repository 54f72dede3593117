/* Runs the assembler: sets up its state, reads each input, and finishes the object. */
#include "asm/asm.h"
#include "asm/directives/statement.h"
#include "asm/instructions/instruction.h"
#include "asm/instructions/lines.h"
#include "asm/output/finish.h"
#include "asm/run.h"
#include "asm/text/file.h"

enum { DEFAULT_SMALL_DATA_LIMIT = 8, GNU_AS_VERSION = 24000 };

static void complete_options(asm_options *options)
{
    bool wide = abi_has_wide_registers(options->abi) || options->mode.wide_gprs == CHOICE_YES;
    if (!options->mode.cpu)
        options->mode.cpu = options->default_cpu ? options->default_cpu : cpu_generic(wide ? ARCH_MIPS3 : ARCH_MIPS1);
    if (options->mode.cpu->family == FAMILY_R5900)
        options->workarounds |= WORKAROUND_R5900 & ~options->chosen_workarounds;
    if (!options->has_small_data_limit)
        options->small_data_limit = DEFAULT_SMALL_DATA_LIMIT;
    if (options->abicalls)
        options->small_data_limit = 0;
}

void asm_read_text(assembler *as, const char *name, hilo_bytes text)
{
    enum { TEXT_PER_SYMBOL = 320, MOST_RESERVED = 1 << 16 }; /* a compiler's output has about one label in ten lines */
    name_map_reserve(&as->symbol_names, as->arena, (uint32_t)MIN(text.size / TEXT_PER_SYMBOL, MOST_RESERVED));
    asm_push_file(as, name, asm_text_of(as, name, text));
    asm_read_statements(as);
}

/* Sources ask for this symbol to tell GNU as from other assemblers, or to choose by its version. */
static void define_version(assembler *as)
{
    static const char name[] = ".gasversion.";
    asm_symbol *symbol = asm_symbol_named(as, (asm_name){name, sizeof name - 1});
    asm_set_value(as, symbol, asm_number(GNU_AS_VERSION));
    symbol->internal = true;
}

/* The flags' definitions are the first text.  It also keeps location 0, which stands for none, from any other. */
static void read_definitions(assembler *as)
{
    buffer text = {.arena = as->arena};
    buffer_byte(&text, '\n');
    for (uint32_t i = 0; !as->prelude && i < as->options.definitions.count; i++)
        buffer_printf(&text, "%s\n", as->options.definitions.items[i]);
    const char *name = "<command line>";
    asm_push_file(as, name, asm_text_of(as, name, (hilo_bytes){text.data, text.size}));
    asm_start_sections(as);
    define_version(as);
    asm_read_statements(as);
}

assembler *asm_start(arena *arena, const asm_options *options, const assembler *prelude, asm_report *report)
{
    assembler *as = NEW(arena, assembler);
    as->arena = report->messages.arena = report->printed.arena = arena;
    as->report = report;
    as->prelude = prelude;
    as->options = *options;
    complete_options(&as->options);
    as->mode = as->options.mode;
    as->object =
        obj_create(arena, &(target){.cpu = as->mode.cpu, .abi = options->abi, .big_endian = options->big_endian});
    as->gp = (asm_global_pointer){.reg = REG_GP, .frame_register = REG_SP, .restore_offset = -1};
    as->numbered_classes[0] = isa_find_register("$0", 2, options->abi).classes;
    as->numbered_classes[1] = isa_find_register("$f0", 3, options->abi).classes;
    for (unsigned i = 0; i < HISTORY_SIZE; i++)
        as->history[i].unknown = true;
    asm_apply_mode(as);
    asm_start_reader(as);
    asm_start_statements(as);
    if (options->describe_source)
        asm_start_lines(as);
    read_definitions(as);
    return as;
}

obj_file *asm_assemble(arena *arena, const asm_options *options, const asm_input *inputs, size_t input_count,
                       asm_report *report)
{
    assembler *as = asm_start(arena, options, NULL, report);
    for (size_t i = 0; i < input_count; i++)
        asm_read_text(as, inputs[i].name, inputs[i].text);
    asm_finish(as);
    return as->object;
}
