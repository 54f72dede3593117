/* The entry point of the readers.  It decides whether the input is bitcode or text, and explains the mistake if it is
 * some other kind of file. */
#include "base/text.h"
#include "llvm/reader.h"

/* Darwin's tools put a header of five words before bitcode. */
static hilo_bytes unwrap(const llvm_site *site, hilo_bytes input)
{
    enum { OFFSET_FIELD = 8, SIZE_FIELD = 12, HEADER_SIZE = 20 };
    const uint8_t *bytes = input.data;
    if (input.size < HEADER_SIZE || !has_magic(input, "\xde\xc0\x17\x0b", 4))
        return input;
    uint64_t offset = load_integer(bytes + OFFSET_FIELD, 4, false);
    uint64_t size = load_integer(bytes + SIZE_FIELD, 4, false);
    if (offset + size > input.size)
        llvm_fail(site, "the bitcode is cut short");
    return (hilo_bytes){bytes + offset, (size_t)size};
}

ir_module *llvm_read(arena *arena, thread_pool *pool, const char *file_name, hilo_bytes input,
                     llvm_target_chooser *choose, void *data)
{
    ir_module *module = NEW(arena, ir_module);
    module->arena = arena;
    module->file_name = file_name;
    module->source_name = module->triple = module->data_layout = module->assembly = module->target_abi = "";
    llvm_reader reader = {.site = {.guard = arena->guard, .module = module},
                          .arena = arena,
                          .pool = pool,
                          .module = module,
                          .choose = choose,
                          .choose_data = data};

    input = unwrap(&reader.site, input);
    if (has_magic(input, "BC\xc0\xde", 4))
        llvm_read_bitcode(&reader, input);
    else if (text_other_kind(input))
        llvm_fail(&reader.site, "expected LLVM bitcode or text, but this is %s", text_other_kind(input));
    else
        llvm_read_text(&reader, input);
    llvm_finish_module(&reader);
    return module;
}
