/* Takes the sections, symbols, bytes and call frames of a compiler into the assembler, without any text. */
#include "asm/embed.h"

#include "asm/directives/frames.h"
#include "asm/directives/statement.h"
#include "asm/instructions/instruction.h"
#include "asm/output/finish.h"
#include "asm/run.h"

enum { INSTRUCTION_SIZE = 4, LONGEST_HAZARD = 4 };

assembler *asm_begin_object(arena *arena, const asm_options *options, const char *name, asm_report *report)
{
    assembler *as = asm_start(arena, options, NULL, report);
    asm_read_text(as, name, (hilo_bytes){"\n", 1});
    as->compiled_code = as->text_location;
    return as;
}

obj_file *asm_end_object(assembler *as, const obj_description *compiled)
{
    as->used_gprs |= compiled->used_gprs;
    as->used_fprs |= compiled->used_fprs;
    as->used_mips16 |= compiled->mips16;
    as->used_micromips |= compiled->micromips;
    as->used_noreorder = true;
    if (!as->has_fp_abi)
        as->fp_abi = compiled->fp_abi;
    as->has_fp_abi = true;
    asm_finish(as);
    return as->object;
}

void asm_add_text(assembler *as, const char *name, const char *text, size_t size)
{
    asm_read_text(as, name, (hilo_bytes){text, size});
    asm_return_to(as, as->compiled_code);
}

void asm_add_statement(assembler *as, const char *name, const char *text)
{
    asm_chain *chain = as->chain;
    asm_read_text(as, name, (hilo_bytes){text, strlen(text)});
    if (as->chain != chain) {
        asm_error(as, as->text_location, "this leaves the function's section, %s; return to it with .previous",
                  obj_section_at(as->object, chain->section)->name);
        asm_change_section(as, chain);
    }
    asm_return_to(as, as->compiled_code);
}

void asm_allow_reordering(assembler *as)
{
    as->mode.no_macros = false;
    if (as->mode.no_reorder)
        asm_end_noreorder(as);
}

uint32_t asm_add_group(assembler *as, const char *signature, size_t length, bool comdat)
{
    return asm_group_signed_by(as, asm_symbol_named(as, (asm_name){signature, length}), comdat);
}

uint32_t asm_add_section(assembler *as, const obj_section *model, uint32_t group, bool is_unique)
{
    uint32_t index =
        is_unique ? obj_add_section(as->object, model->name) : asm_section_in_group(as, model->name, group);
    if (index == as->sections->chains.count) {
        obj_section *section = obj_section_at(as->object, asm_adopt_section(as, index));
        section->type = model->type;
        section->flags = model->flags;
        section->entry_size = model->entry_size;
        section->group = group;
    }
    return index;
}

void asm_enter_section(assembler *as, uint32_t index, const obj_section *model, uint32_t linked_to)
{
    const uint32_t merging = SECTION_MERGE | SECTION_STRINGS;
    obj_section *section = obj_section_at(as->object, index);
    /* The linker may merge a section only if both the text and the compiler have allowed that, in the same way. */
    if (section->entry_size != model->entry_size || (section->flags ^ model->flags) & merging) {
        section->flags &= ~merging;
        section->entry_size = 0;
    }
    section->flags |= model->flags & ~merging;
    section->alignment = MAX(section->alignment, model->alignment);
    if (model->type == SECTION_MIPS_DWARF)
        section->type = model->type;
    if (linked_to != NONE)
        section->linked_to = linked_to;
    asm_change_section(as, as->sections->chains.items[index]);
}

asm_symbol *asm_compiled_symbol(assembler *as, const char *name, size_t length)
{
    asm_symbol *symbol = length ? asm_symbol_named(as, (asm_name){name, length}) : asm_hidden_symbol(as, "");
    if (symbol->type == SYMBOL_SECTION)
        symbol = asm_symbol_to_define(as, asm_name_of(symbol));
    if (symbol->kind == KIND_FORMULA)
        symbol = as->symbols.items[symbol->value];
    symbol->used = true;
    symbol->weak_reference = false;
    return symbol;
}

asm_symbol *asm_known_symbol(const assembler *as, const char *name, size_t length)
{
    asm_symbol *symbol = asm_find_symbol(as, (asm_name){name, length});
    return symbol && symbol->type != SYMBOL_SECTION ? symbol : NULL;
}

static void set_size(assembler *as, asm_symbol *symbol, asm_value size)
{
    asm_details *details = asm_details_of(as, symbol);
    details->size = size;
    details->size_location = as->compiled_code;
    details->size_is_end = false;
}

void asm_describe_symbol(assembler *as, asm_symbol *symbol, const obj_symbol *model, bool is_defined)
{
    /* A symbol that is only declared stays local if the text defines it, and one that the text makes weak stays so. */
    if (model->binding == BIND_WEAK || (is_defined && symbol->binding == BIND_LOCAL))
        symbol->binding = model->binding;
    if (model->visibility != VISIBLE_DEFAULT)
        symbol->visibility = model->visibility;
    if (is_defined && model->temporary)
        return;
    symbol->internal &= !is_defined && symbol->kind != KIND_UNDEFINED;
    if (!is_defined)
        return;
    if (symbol->type != SYMBOL_INDIRECT_FUNCTION)
        symbol->type = model->type;
    if (model->type != SYMBOL_FUNCTION)
        set_size(as, symbol, asm_number((int64_t)model->size));
}

static void expect_undefined(assembler *as, const asm_symbol *symbol)
{
    if (symbol->kind != KIND_UNDEFINED)
        asm_error(as, symbol->location, "'%.*s' is also defined outside the assembly", NAME_TEXT(asm_name_of(symbol)));
}

void asm_define_symbol(assembler *as, asm_symbol *symbol, encoding encoding)
{
    expect_undefined(as, symbol);
    asm_place_symbol(as, symbol);
    symbol->encoding = (uint8_t)encoding;
    PUSH(as->arena, as->labels, symbol);
}

void asm_define_common(assembler *as, asm_symbol *symbol, uint64_t size, uint64_t alignment)
{
    if (symbol->kind != KIND_COMMON)
        expect_undefined(as, symbol);
    symbol->kind = KIND_COMMON;
    symbol->value = (int64_t)size;
    asm_details_of(as, symbol)->alignment = alignment;
}

void asm_define_alias(assembler *as, asm_symbol *symbol, asm_value value)
{
    if (symbol->location != as->compiled_code) /* the compiler may name one place in a function many times */
        expect_undefined(as, symbol);
    asm_set_value(as, symbol, value);
}

/* Parts what the compiler writes next from any instructions and labels before it. */
static void end_text(assembler *as)
{
    if (asm_recent(as, 0)->unknown)
        as->labels.count = 0;
    else
        asm_end_code(as);
}

void asm_put_alignment(assembler *as, uint64_t alignment)
{
    end_text(as);
    if (alignment > 1)
        asm_align(as, trailing_zeros(alignment), asm_default_filler(as), 0);
}

void asm_put_zeros(assembler *as, uint64_t size)
{
    end_text(as);
    asm_put_filler(as, size, (asm_filler){.size = 1});
}

static void expect_zeros(assembler *as, const uint8_t *bytes, size_t size)
{
    if (size && (bytes[0] || memcmp(bytes, bytes + 1, size - 1) != 0))
        asm_give_up(as, asm_here(as), "the assembly has made %s a section that holds only zeros",
                    asm_current_section(as)->name);
}

asm_place asm_put_bytes(assembler *as, const uint8_t *bytes, size_t size)
{
    if (asm_current_section(as)->type == SECTION_NOBITS)
        expect_zeros(as, bytes, size);
    end_text(as);
    asm_place place = asm_current_place(as);
    buffer_append(&as->chain->bytes, bytes, size);
    return place;
}

static void put_instruction(assembler *as, const uint8_t *bytes, isa_op row)
{
    uint32_t bits = (uint32_t)load_integer(bytes, INSTRUCTION_SIZE, as->options.big_endian);
    asm_instance instance = {.op = row};
    if (!isa_match(row, bits, instance.values))
        instance = (asm_instance){.op = OP_NOP};
    asm_insn insn;
    asm_encode(as, &instance, &insn);
    insn.bits = bits;
    asm_emit_again(as, &insn);
}

asm_place asm_put_code(assembler *as, const uint8_t *bytes, size_t size, const uint16_t *rows)
{
    asm_settle_mode(as);
    if (as->encoding != ENCODING_STANDARD)
        asm_give_up(as, asm_here(as), "inline assembly has left compressed code switched on");
    asm_begin_noreorder(as);
    asm_place place = asm_current_place(as);
    size_t count = size / INSTRUCTION_SIZE;
    for (size_t i = 0; i < count;) {
        size_t unseen = i >= LONGEST_HAZARD && count - i > LONGEST_HAZARD ? count - i - LONGEST_HAZARD : 0;
        buffer_append(&as->chain->bytes, bytes + i * INSTRUCTION_SIZE, unseen * INSTRUCTION_SIZE);
        i += unseen;
        put_instruction(as, bytes + i * INSTRUCTION_SIZE, rows[i]);
        i++;
    }
    asm_end_noreorder(as);
    return place;
}

asm_place asm_next_place(const assembler *as)
{
    return asm_current_place(as);
}

void asm_add_reference(assembler *as, asm_place place, asm_reference reference)
{
    if (reference.base)
        reference.value = asm_combine(as, OPERATOR_SUBTRACT, reference.value, (asm_value){reference.base, 0});
    PUSH(as->arena, place.fragment->chain->fixups,
         (asm_fixup){.fragment = place.fragment,
                     .value = reference.value,
                     .offset = place.offset,
                     .location = as->compiled_code,
                     .types = {reference.types[0], reference.types[1], reference.types[2]},
                     .data_size = reference.data_size,
                     .is_local = reference.is_local,
                     .pic = true});
    if (reference.types[0] == RELOC_MIPS16_26 && reference.value.symbol)
        reference.value.symbol->called_by_mips16 = true;
}

void asm_add_request(assembler *as, asm_value place, reloc_type type, asm_symbol *target)
{
    PUSH(as->arena, as->sections->requests,
         (asm_request){place, {target, 0}, as->chain->section, as->compiled_code, type});
}

void asm_begin_function(assembler *as, asm_symbol *symbol, encoding encoding, bool has_frame)
{
    asm_define_symbol(as, symbol, encoding);
    as->procedure = (asm_procedure){.symbol = symbol};
    as->chain->nops.encoding = (uint8_t)encoding;
    if (has_frame)
        asm_open_frame(as, asm_current_place(as));
}

void asm_set_frame_pointers(assembler *as, asm_frame_pointer personality, asm_frame_pointer lsda)
{
    asm_frame *frame = &LAST(as->frames->frames);
    frame->output.personality = (mc_pointer){.present = true, .encoding = personality.encoding};
    frame->output.lsda = (mc_pointer){.present = true, .encoding = lsda.encoding};
    frame->personality.symbol = personality.symbol;
    frame->lsda.symbol = lsda.symbol;
}

void asm_add_unwinding(assembler *as, asm_place place, mc_cfi operation)
{
    asm_add_to_frame(as, place, operation);
}

void asm_end_function(assembler *as, asm_symbol *symbol, asm_symbol *start, bool has_frame)
{
    /* The compiler has left no hazard open at the end, so this only forgets the last instructions. */
    as->mode.no_reorder++;
    asm_end_code(as);
    as->mode.no_reorder--;
    asm_symbol *end = asm_hidden_symbol(as, "");
    asm_place_symbol(as, end);
    end->encoding = start->encoding;
    set_size(as, symbol, asm_combine(as, OPERATOR_SUBTRACT, (asm_value){end, 0}, (asm_value){start, 0}));
    as->procedure.symbol = NULL;
    if (has_frame)
        asm_close_frame(as);
}
